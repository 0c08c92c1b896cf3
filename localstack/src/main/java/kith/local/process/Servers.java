package kith.local.process;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Starts the AWS emulator and Redis for the local stack, and OpenSearch for tests and benchmarks. */
public final class Servers {
    /** Prevents an AWS client in a child process from resolving real credentials. */
    public static final Map<String, String> DUMMY_CREDENTIALS =
            Map.of("AWS_ACCESS_KEY_ID", "local", "AWS_SECRET_ACCESS_KEY", "local", "AWS_EC2_METADATA_DISABLED", "true");

    private Servers() {}

    /** Starts MiniStack, which emulates DynamoDB, its streams, SES and SNS. */
    public static ServerProcess startEmulator(Path dataDirectory, Map<String, String> environment) throws IOException {
        int port = ServerProcess.findFreePort();
        return ServerProcess.startServer(
                List.of(ToolPaths.getPythonPath(), ToolPaths.getScriptPath("emulator.py")),
                ImmutableMap.<String, String>builder()
                        .put("GATEWAY_PORT", Integer.toString(port))
                        .put("BIND_HOST", "127.0.0.1")
                        .put("SFTP_ENABLED", "0")
                        .put("IOT_MTLS_ENABLED", "0")
                        .put("LOG_LEVEL", "WARNING")
                        .put("STATE_DIR", dataDirectory.resolve("store").toString())
                        .putAll(environment)
                        .buildOrThrow(),
                port,
                dataDirectory.resolve("emulator.log"));
    }

    /** Starts the emulator with its tables and unprocessed stream records stored under {@code dataDirectory}. */
    public static ServerProcess startDurableEmulator(Path dataDirectory) throws IOException {
        return startEmulator(
                dataDirectory,
                Map.of("KITH_STORE_DIRECTORY", dataDirectory.resolve("store").toString(), "PERSIST_STATE", "0"));
    }

    /**
     * Starts Redis without persistence, because DynamoDB is the source of record. {@code options} override the
     * defaults.
     */
    public static ServerProcess startRedis(Path dataDirectory, int port, String... options) throws IOException {
        List<String> command = Lists.newArrayList(
                ToolPaths.getRedisServerPath(),
                "--port",
                Integer.toString(port),
                "--bind",
                "127.0.0.1",
                "--save",
                "",
                "--dir",
                dataDirectory.toString());
        command.addAll(List.of(options));
        return ServerProcess.startServer(command, Map.of(), port, dataDirectory.resolve("redis.log"));
    }

    /**
     * Copies OpenSearch to the empty {@code installDirectory} first, because it writes to its installation directory
     * and may run as another user.
     */
    public static ServerProcess startOpenSearch(Path installDirectory) throws IOException {
        Processes.runCommand(installDirectory, "cp", "-R", ToolPaths.getOpenSearchHome() + "/.", ".");
        Files.createDirectories(installDirectory.resolve("plugins"));
        int port = ServerProcess.findFreePort();
        List<String> command = List.of(
                "sh",
                "-c",
                "cd \"$OPENSEARCH_HOME\" && exec bin/opensearch \"$@\"",
                "opensearch",
                "-Ehttp.port=" + port,
                "-Etransport.port=" + ServerProcess.findFreePort(),
                "-Enetwork.host=127.0.0.1",
                "-Ediscovery.type=single-node",
                "-Ecluster.routing.allocation.disk.threshold_enabled=false");
        return ServerProcess.startServer(
                Processes.buildUnprivilegedCommand(installDirectory, command),
                Map.of(
                        "OPENSEARCH_HOME",
                        installDirectory.toString(),
                        "OPENSEARCH_JAVA_HOME",
                        System.getProperty("java.home"),
                        "OPENSEARCH_JAVA_OPTS",
                        "-Xms512m -Xmx512m -XX:TieredStopAtLevel=1"),
                port,
                installDirectory.resolve("server.log"));
    }
}
