package kith.local.lambda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.io.Resources;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import kith.local.process.Processes;
import kith.local.process.Servers;
import kith.local.process.ToolPaths;
import kith.platform.crypto.SecureRandoms;

/**
 * Runs one packaged function under the AWS runtime interface client, and emulates the Lambda runtime API that the
 * client polls.
 */
public final class RuntimeProcess implements FunctionInvoker, AutoCloseable {
    private static final Supplier<Path> TASK_ROOT = Suppliers.memoize(RuntimeProcess::extractPackage);

    private static final Supplier<Path> NATIVE_LIBRARY = Suppliers.memoize(RuntimeProcess::extractNativeLibrary);

    private final HttpServer runtimeApiServer;
    private final Process process;
    private final BlockingQueue<byte[]> pendingEvents = new LinkedBlockingQueue<>();
    private final BlockingQueue<Map.Entry<String, byte[]>> runtimeCalls = new LinkedBlockingQueue<>();
    private final Semaphore restoreSignal = new Semaphore(0);

    /**
     * If {@code snapStart} is set, the checkpoint and restore hooks run. No snapshot is taken: the same process
     * continues.
     */
    public RuntimeProcess(
            String handlerClassName,
            Map<String, String> environment,
            boolean snapStart,
            List<String> jvmOptions,
            Path logFile)
            throws IOException {
        runtimeApiServer = HttpServer.create(
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", this::handleRuntimeCall);
        runtimeApiServer.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        runtimeApiServer.start();
        String runtimeClasspath = Stream.of(
                        "com.amazonaws.aws-lambda-java-runtime-interface-client",
                        "com.amazonaws.aws-lambda-java-core",
                        "com.amazonaws.aws-lambda-java-serialization",
                        "software.amazon.awssdk.utils-lite")
                .map(jar -> ToolPaths.getProjectRoot()
                        .resolve("localstack/target/lib/" + jar + ".jar")
                        .toString())
                .collect(joining(File.pathSeparator));
        List<String> command = Processes.buildJavaCommand(
                "-Dorg.crac.Core.Compat=com.amazonaws.services.lambda.crac",
                "-Dcom.amazonaws.services.lambda.runtime.api.client.runtimeapi.NativeClient.JNI="
                        + NATIVE_LIBRARY.get(),
                "--add-opens=java.base/java.util=ALL-UNNAMED",
                "-XX:+UseSerialGC");
        command.addAll(jvmOptions);
        command.addAll(List.of(
                "-cp",
                runtimeClasspath,
                "com.amazonaws.services.lambda.runtime.api.client.AWSLambda",
                handlerClassName));
        var builder = new ProcessBuilder(command)
                .directory(getTaskRoot().toFile())
                .redirectErrorStream(true)
                .redirectOutput(logFile.toFile());
        builder.environment().clear();
        builder.environment().putAll(environment);
        builder.environment()
                .putAll(Map.of(
                        "AWS_LAMBDA_RUNTIME_API",
                        "127.0.0.1:" + runtimeApiServer.getAddress().getPort(),
                        "LAMBDA_TASK_ROOT",
                        getTaskRoot().toString(),
                        "AWS_LAMBDA_INITIALIZATION_TYPE",
                        snapStart ? "snap-start" : "on-demand"));
        builder.environment().putAll(Servers.DUMMY_CREDENTIALS);
        process = builder.start();
        var _ = process.onExit()
                .thenRun(() ->
                        runtimeCalls.add(Map.entry("error", ("the process exited; see " + logFile).getBytes(UTF_8))));
    }

    /** Returns the directory of the extracted deployment package, which has the same layout as on Lambda. */
    public static Path getTaskRoot() {
        return TASK_ROOT.get();
    }

    /** Blocks until the point at which Lambda would take the snapshot. */
    public void waitForSnapshot() throws IOException {
        waitForRuntimeCall("restore/next");
    }

    /** Signals the restore, and blocks until the function requests its first event. */
    public void restoreSnapshot() throws IOException {
        restoreSignal.release();
        waitForRuntimeCall("invocation/next");
    }

    @Override
    public byte[] invokeFunction(byte[] event) throws IOException {
        pendingEvents.add(event);
        return waitForRuntimeCall("response");
    }

    public ProcessHandle getProcessHandle() {
        return process.toHandle();
    }

    @CanIgnoreReturnValue
    private byte[] waitForRuntimeCall(String pathSuffix) throws IOException {
        try {
            for (Map.Entry<String, byte[]> runtimeCall;
                    (runtimeCall = runtimeCalls.poll(60, TimeUnit.SECONDS)) != null; ) {
                if (runtimeCall.getKey().endsWith(pathSuffix)) {
                    return runtimeCall.getValue();
                } else if (runtimeCall.getKey().endsWith("error")) {
                    throw new IOException("The function failed: " + new String(runtimeCall.getValue(), UTF_8));
                }
            }
            throw new IOException("Timed out waiting for the function to request " + pathSuffix);
        } catch (InterruptedException e) {
            throw new InterruptedIOException(pathSuffix);
        }
    }

    private void handleRuntimeCall(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            runtimeCalls.add(Map.entry(path, exchange.getRequestBody().readAllBytes()));
            if (path.endsWith("invocation/next")) {
                byte[] event = Uninterruptibles.takeUninterruptibly(pendingEvents);
                exchange.getResponseHeaders().add("Lambda-Runtime-Aws-Request-Id", SecureRandoms.generateHex(8));
                exchange.getResponseHeaders()
                        .add("Lambda-Runtime-Deadline-Ms", Long.toString(System.currentTimeMillis() + 29_000));
                exchange.getResponseHeaders()
                        .add(
                                "Lambda-Runtime-Invoked-Function-Arn",
                                "arn:aws:lambda:us-east-1:000000000000:function:kith");
                exchange.getResponseHeaders().add("Content-Type", "application/json");
                exchange.getResponseHeaders()
                        .add("Lambda-Runtime-Trace-Id", "Root=1-00000000-000000000000000000000000;Sampled=0");
                exchange.sendResponseHeaders(200, event.length);
                exchange.getResponseBody().write(event);
            } else if (path.endsWith("restore/next")) {
                restoreSignal.acquireUninterruptibly();
                exchange.sendResponseHeaders(200, -1);
            } else {
                exchange.sendResponseHeaders(202, -1);
            }
        }
    }

    /** By default the runtime client extracts this library to one fixed path, so concurrent starts would corrupt it. */
    private static Path extractNativeLibrary() {
        String name = "libaws-lambda-jni.linux-"
                + (System.getProperty("os.arch").equals("aarch64") ? "aarch_64" : "x86_64") + ".so";
        try {
            return Files.write(
                    getTaskRoot().resolveSibling(name), Resources.toByteArray(Resources.getResource("jni/" + name)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path extractPackage() {
        try (var zip = new ZipFile(ToolPaths.getProjectRoot()
                .resolve("functions/target/kith-functions.zip")
                .toFile())) {
            Path root = Files.createDirectories(ToolPaths.getProjectRoot().resolve("functions/target/task/lib"))
                    .resolve("..")
                    .normalize();
            for (var jar : zip.stream().filter(entry -> !entry.isDirectory()).toList()) {
                Files.copy(zip.getInputStream(jar), root.resolve(jar.getName()), StandardCopyOption.REPLACE_EXISTING);
            }
            return root;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        runtimeApiServer.stop(0);
    }
}
