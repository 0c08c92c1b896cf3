package kith.bench.baseline;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import kith.bench.load.TempDirectories;
import kith.local.process.Processes;
import kith.local.process.ServerProcess;

/** Starts an empty PostgreSQL server with default settings. */
public final class PostgresLauncher {
    private PostgresLauncher() {}

    public static ServerProcess startServer() throws IOException {
        Path dataDirectory = TempDirectories.createDirectory();
        Path binDirectory = Path.of(
                Processes.runCommand(dataDirectory, "pg_config", "--bindir").strip());
        Processes.runCommand(
                dataDirectory,
                Processes.buildUnprivilegedCommand(
                                dataDirectory,
                                List.of(
                                        binDirectory + "/initdb",
                                        "-D",
                                        dataDirectory + "/db",
                                        "-U",
                                        "bench",
                                        "-A",
                                        "trust",
                                        "-E",
                                        "UTF8"))
                        .toArray(String[]::new));
        int port = ServerProcess.findFreePort();
        ServerProcess serverProcess = ServerProcess.startServer(
                Processes.buildUnprivilegedCommand(
                        dataDirectory,
                        List.of(
                                binDirectory + "/postgres",
                                "-D",
                                dataDirectory + "/db",
                                "-h",
                                "127.0.0.1",
                                "-p",
                                "" + port,
                                "-k",
                                "")),
                Map.of(),
                port,
                dataDirectory.resolve("server.log"));
        Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
        return serverProcess;
    }

    public static String buildJdbcUrl(ServerProcess serverProcess) {
        return "jdbc:postgresql://127.0.0.1:" + serverProcess.getPort() + "/postgres?user=bench";
    }
}
