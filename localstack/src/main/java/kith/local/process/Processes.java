package kith.local.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Builds commands, and runs and suspends processes. */
public final class Processes {
    private Processes() {}

    /** Builds a command that runs the current JDK with {@code arguments}. */
    public static List<String> buildJavaCommand(String... arguments) {
        List<String> command = Lists.newArrayList(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow");
        command.addAll(List.of(arguments));
        return command;
    }

    /**
     * OpenSearch and PostgreSQL cannot run as root. If the current user is root, changes the owner of {@code directory}
     * to uid 65534 and wraps {@code command} to run as that user.
     */
    public static List<String> buildUnprivilegedCommand(Path directory, List<String> command) throws IOException {
        if (!System.getProperty("user.name").equals("root")) {
            return command;
        }
        runCommand(directory, "chown", "-R", "65534:65534", ".");
        return ImmutableList.<String>builder()
                .add("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
                .addAll(command)
                .build();
    }

    /** Runs {@code command} in {@code directory} to completion, and returns its combined output. */
    @CanIgnoreReturnValue
    public static String runCommand(Path directory, String... command) throws IOException {
        Process process = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(command[0] + " failed: " + output);
        }
        return output;
    }

    /** Suspends {@code process}, as Lambda does between invocations, until the result is closed. */
    public static Closeable suspendProcess(ProcessHandle process) throws IOException {
        runCommand(ToolPaths.getProjectRoot(), "sh", "-c", "kill -STOP " + process.pid());
        return () -> runCommand(ToolPaths.getProjectRoot(), "sh", "-c", "kill -CONT " + process.pid());
    }
}
