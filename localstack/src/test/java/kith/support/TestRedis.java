package kith.support;

import static org.awaitility.Awaitility.await;

import com.google.common.base.Suppliers;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.sync.RedisCommands;
import io.lettuce.core.codec.StringCodec;
import io.lettuce.core.output.StatusOutput;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import kith.local.process.ServerProcess;
import kith.local.process.Servers;

/**
 * A real Redis: either one server, or a cluster of three shards with one replica each, TLS and password authentication.
 */
public final class TestRedis implements AutoCloseable {
    private static final String PASSWORD = "only-for-tests";
    private static final RedisClient REDIS_CLIENT = RedisClient.create();
    private static final Supplier<Path> CERTIFICATE_FILE = Suppliers.memoize(TestRedis::generateTrustedCertificate);

    private final boolean isCluster;
    private final Path dataDirectory = TestStack.createTempDirectory();
    public final List<ServerProcess> nodes = new ArrayList<>();

    public TestRedis(boolean isCluster) throws IOException {
        this.isCluster = isCluster;
        if (isCluster) {
            startCluster();
        } else {
            nodes.add(Servers.startRedis(dataDirectory, ServerProcess.findFreePort()));
        }
    }

    public Map<String, String> getSettings() {
        return isCluster
                ? Map.of(
                        "KITH_REDIS_URL",
                        "rediss://127.0.0.1:" + getPort(),
                        "KITH_REDIS_PASSWORD",
                        PASSWORD,
                        "KITH_REDIS_CLUSTER",
                        "true")
                : Map.of("KITH_REDIS_URL", "redis://127.0.0.1:" + getPort());
    }

    public int getPort() {
        return nodes.getFirst().getPort();
    }

    @CanIgnoreReturnValue
    public <T> T runOnNode(ServerProcess node, Function<RedisCommands<String, String>, T> commands) {
        var uriBuilder = RedisURI.Builder.redis("127.0.0.1", node.getPort()).withSsl(isCluster);
        try (var connection = REDIS_CLIENT.connect(
                (isCluster ? uriBuilder.withPassword(PASSWORD.toCharArray()) : uriBuilder).build())) {
            return commands.apply(connection.sync());
        }
    }

    public void runOnPrimaries(Consumer<RedisCommands<String, String>> commands) {
        nodes.forEach(node -> runOnNode(node, redis -> {
            if (redis.role().getFirst().equals("master")) {
                commands.accept(redis);
            }
            return node;
        }));
    }

    public void deleteAllKeys() {
        runOnPrimaries(RedisCommands::flushall);
    }

    /**
     * Copies every key of the standalone server to database 1, which emulates a replica that then stops replicating.
     */
    public void copyKeysToReplica() {
        runOnPrimaries(redis -> redis.eval("""
                redis.call('SELECT', 1) redis.call('FLUSHDB') redis.call('SELECT', 0)
                for _, key in ipairs(redis.call('KEYS', '*')) do redis.call('COPY', key, key, 'DB', 1) end
                return 0""", ScriptOutputType.INTEGER));
    }

    /** Emulates a failover that loses every write since {@link #copyKeysToReplica}. */
    public void promoteReplica() {
        runOnPrimaries(redis -> redis.swapdb(0, 1));
    }

    /** Kills the standalone server, runs {@code action} and starts an empty server on the same port. */
    public void runWhileStopped(Runnable action) throws IOException {
        nodes.getFirst().getProcessHandle().destroyForcibly();
        nodes.getFirst().close();
        try {
            action.run();
        } finally {
            nodes.set(0, Servers.startRedis(dataDirectory, getPort()));
        }
    }

    private void startCluster() throws IOException {
        String pemPath = CERTIFICATE_FILE.get().toString();
        List<Integer> busPorts = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            int port = ServerProcess.findFreePort();
            busPorts.add(ServerProcess.findFreePort());
            nodes.add(Servers.startRedis(
                    TestStack.createTempDirectory(),
                    port,
                    "--port",
                    "0",
                    "--tls-port",
                    "" + port,
                    "--tls-cert-file",
                    pemPath,
                    "--tls-key-file",
                    pemPath,
                    "--tls-ca-cert-file",
                    pemPath,
                    "--tls-auth-clients",
                    "no",
                    "--tls-cluster",
                    "yes",
                    "--tls-replication",
                    "yes",
                    "--requirepass",
                    PASSWORD,
                    "--masterauth",
                    PASSWORD,
                    "--cluster-enabled",
                    "yes",
                    "--cluster-port",
                    "" + busPorts.getLast(),
                    "--cluster-node-timeout",
                    "1500",
                    "--repl-diskless-sync-delay",
                    "0"));
        }
        for (int i = 0; i < 6; i++) {
            int nodeIndex = i;
            runOnNode(nodes.get(i), redis -> redis.clusterSetConfigEpoch(nodeIndex + 1));
            if (i < 3) {
                runOnNode(
                        nodes.get(i),
                        redis -> redis.clusterAddSlots(
                                IntStream.range(nodeIndex * 16384 / 3, (nodeIndex + 1) * 16384 / 3)
                                        .toArray()));
            }
            runOnNode(
                    nodes.get(i),
                    redis -> redis.dispatch(
                            CommandType.CLUSTER,
                            new StatusOutput<>(StringCodec.UTF8),
                            new CommandArgs<>(StringCodec.UTF8)
                                    .add("MEET")
                                    .add("127.0.0.1")
                                    .add(getPort())
                                    .add(busPorts.getFirst())));
        }
        for (int i = 3; i < 6; i++) {
            ServerProcess replica = nodes.get(i);
            String primaryId = runOnNode(nodes.get(i - 3), RedisCommands::clusterMyId);
            await().atMost(Duration.ofSeconds(30))
                    .ignoreExceptions()
                    .until(() -> runOnNode(replica, redis -> redis.clusterReplicate(primaryId))
                            .equals("OK"));
        }
        await().atMost(Duration.ofSeconds(60))
                .until(() -> nodes.stream()
                        .allMatch(node -> runOnNode(
                                node,
                                redis -> redis.clusterInfo().contains("cluster_state:ok")
                                        && !redis.info("replication").contains("master_link_status:down")
                                        && redis.clusterNodes().split("slave", -1).length == 4)));
    }

    /**
     * Generates a self-signed certificate and sets it as this JVM's trust store. Returns a PEM file with the
     * certificate and its private key.
     */
    private static Path generateTrustedCertificate() {
        try {
            Path keyStoreFile = TestStack.createTempDirectory().resolve("redis.p12");
            TestStack.runCommand(
                    List.of(
                            Path.of(System.getProperty("java.home"), "bin", "keytool")
                                    .toString(),
                            "-genkeypair",
                            "-alias",
                            "redis",
                            "-keyalg",
                            "EC",
                            "-dname",
                            "CN=localhost",
                            "-ext",
                            "san=ip:127.0.0.1",
                            "-keystore",
                            keyStoreFile.toString(),
                            "-storepass",
                            PASSWORD),
                    Map.of(),
                    0);
            System.setProperty("javax.net.ssl.trustStore", keyStoreFile.toString());
            System.setProperty("javax.net.ssl.trustStorePassword", PASSWORD);
            KeyStore keyStore = KeyStore.getInstance(keyStoreFile.toFile(), PASSWORD.toCharArray());
            return Files.writeString(
                    keyStoreFile.resolveSibling("redis.pem"),
                    encodePem("CERTIFICATE", keyStore.getCertificate("redis").getEncoded())
                            + encodePem(
                                    "PRIVATE KEY",
                                    keyStore.getKey("redis", PASSWORD.toCharArray())
                                            .getEncoded()));
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static String encodePem(String label, byte[] derBytes) {
        return "-----BEGIN " + label + "-----\n" + Base64.getMimeEncoder().encodeToString(derBytes) + "\n-----END "
                + label + "-----\n";
    }

    @Override
    public void close() throws IOException {
        for (ServerProcess node : nodes) {
            node.close();
        }
    }
}
