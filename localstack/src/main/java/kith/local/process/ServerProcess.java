package kith.local.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A child process that listens on loopback and is terminated when this process exits. */
public final class ServerProcess implements AutoCloseable {
    private static final int SIGNAL_STATUS_OFFSET = 128;
    private static final int LOG_TAIL_LINE_COUNT = 5;

    private final Process supervisor;
    private final int port;
    private final Path log;
    private volatile List<ProcessHandle> serverProcesses = List.of();
    private volatile boolean isClosing;

    private ServerProcess(Process supervisor, int port, Path logFile) {
        this.supervisor = supervisor;
        this.port = port;
        this.log = logFile;
    }

    /** Runs {@code command} and blocks until {@code port} accepts connections. */
    public static ServerProcess startServer(
            List<String> command, Map<String, String> environment, int port, Path logFile) throws IOException {
        var builder = new ProcessBuilder(
                Lists.newArrayList(ToolPaths.getPythonPath(), ToolPaths.getScriptPath("supervise_process.py")));
        builder.command().addAll(command);
        // Prevents the emulator from accessing a real AWS account or sending real email.
        builder.environment().keySet().removeIf(name -> name.startsWith("AWS_") || name.startsWith("SMTP_"));
        builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        builder.environment().putAll(environment);
        ServerProcess server = new ServerProcess(
                builder.redirectErrorStream(true)
                        .redirectOutput(logFile.toFile())
                        .start(),
                port,
                logFile);
        Stopwatch stopwatch = Stopwatch.createStarted();
        while (!server.isListening()) {
            if (!server.supervisor.isAlive() || stopwatch.elapsed().toMinutes() >= 5) {
                String cause = server.supervisor.isAlive() ? "timed out" : server.describeExitStatus();
                server.close();
                throw new IOException("A server " + cause + " during startup. " + server.describeLog());
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(25));
        }
        server.serverProcesses = server.supervisor.children().toList();
        return server;
    }

    /** Passes the cause to {@code listener} if the server or its supervisor exits before {@link #close}. */
    public void addExitListener(Consumer<String> listener) {
        var _ = supervisor.onExit().thenRun(() -> {
            if (!isClosing) {
                listener.accept(describeExitStatus() + ". " + describeLog());
            }
        });
    }

    private String describeExitStatus() {
        int exitStatus = supervisor.exitValue();
        return exitStatus > SIGNAL_STATUS_OFFSET
                ? "was killed by signal " + (exitStatus - SIGNAL_STATUS_OFFSET)
                : "exited with status " + exitStatus;
    }

    private String describeLog() {
        try {
            List<String> lines =
                    new String(Files.readAllBytes(log), UTF_8).lines().toList();
            return "Its log is " + log
                    + lines.stream()
                            .skip(Math.max(0, lines.size() - LOG_TAIL_LINE_COUNT))
                            .map(line -> "\n  " + line)
                            .collect(joining());
        } catch (IOException e) {
            return "Its log cannot be read: " + e;
        }
    }

    public static int findFreePort() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    public int getPort() {
        return port;
    }

    /** Returns the server process, which is the supervisor's child. */
    public ProcessHandle getProcessHandle() {
        return supervisor.children().findFirst().orElseThrow();
    }

    private boolean isListening() {
        try (var _ = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** Blocks until the server exits. The emulator persists its state before it exits. */
    @Override
    public void close() throws IOException {
        isClosing = true;
        supervisor.getOutputStream().close();
        supervisor.onExit().join();
        // A server is still running here only if its supervisor was killed.
        serverProcesses.forEach(ProcessHandle::destroy);
    }
}
