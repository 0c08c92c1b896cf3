package kith.platform.cache;

import static java.util.Objects.requireNonNullElse;

import io.lettuce.core.AbstractRedisClient;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SocketOptions;
import io.lettuce.core.TimeoutOptions;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.cluster.ClusterClientOptions;
import io.lettuce.core.cluster.ClusterTopologyRefreshOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.StatefulRedisClusterConnection;
import io.lettuce.core.cluster.models.partitions.RedisClusterNode.NodeFlag;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.ProtocolVersion;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.Delay;
import io.lettuce.core.resource.NettyCustomizer;
import io.netty.channel.Channel;
import io.netty.handler.flush.FlushConsolidationHandler;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Configures Lettuce for a standalone server or a cluster. A {@code rediss://} URL enables TLS. */
public final class RedisConnector implements AutoCloseable {
    private static final Duration HANDSHAKE_TIMEOUT = Duration.ofSeconds(3);

    private final RedisURI uri;
    private final ClientResources resources;
    private final AbstractRedisClient client;

    public RedisConnector(
            String url, @Nullable String password, boolean isCluster, ClientResources.Builder resourcesBuilder) {
        uri = RedisURI.create(url);
        uri.setTimeout(HANDSHAKE_TIMEOUT);
        if (password != null) {
            uri.setAuthentication(requireNonNullElse(URI.create(url).getUserInfo(), "default"), password);
        }
        resources = resourcesBuilder
                .reconnectDelay(
                        Delay.fullJitter(Duration.ofMillis(10), Duration.ofSeconds(1), 10, TimeUnit.MILLISECONDS))
                // The JDK's resolver: it loads far fewer classes than Netty's.
                .addressResolverGroup(io.netty.resolver.DefaultAddressResolverGroup.INSTANCE)
                .nettyCustomizer(new FlushConsolidationCustomizer())
                .build();
        ClientOptions options = ClientOptions.builder()
                .protocolVersion(ProtocolVersion.RESP2)
                .disconnectedBehavior(ClientOptions.DisconnectedBehavior.REJECT_COMMANDS)
                // Callers enforce their own deadline, and Lambda freezes Lettuce's timers.
                .timeoutOptions(TimeoutOptions.builder().timeoutCommands(false).build())
                .socketOptions(SocketOptions.builder()
                        .connectTimeout(Duration.ofSeconds(1))
                        .keepAlive(true)
                        .build())
                .build();
        client = isCluster ? createClusterClient(options) : createStandaloneClient(options);
    }

    private RedisClient createStandaloneClient(ClientOptions options) {
        RedisClient standaloneClient = RedisClient.create(resources);
        standaloneClient.setOptions(options);
        return standaloneClient;
    }

    private RedisClusterClient createClusterClient(ClientOptions options) {
        RedisClusterClient clusterClient = RedisClusterClient.create(resources, uri);
        clusterClient.setOptions(ClusterClientOptions.builder(options)
                // Lettuce 7 also refreshes on redirects and lost connections, by default.
                .topologyRefreshOptions(ClusterTopologyRefreshOptions.builder()
                        .enablePeriodicRefresh(Duration.ofSeconds(30))
                        .adaptiveRefreshTriggersTimeout(Duration.ofSeconds(1))
                        .build())
                .nodeFilter(node ->
                        !node.is(NodeFlag.FAIL) && !node.is(NodeFlag.EVENTUAL_FAIL) && !node.is(NodeFlag.NOADDR))
                .validateClusterNodeMembership(false)
                .build());
        return clusterClient;
    }

    CompletableFuture<StatefulConnection<byte[], byte[]>> openConnection() {
        if (client instanceof RedisClusterClient clusterClient) {
            return clusterClient
                    .refreshPartitionsAsync()
                    .toCompletableFuture()
                    .thenCompose(_ -> clusterClient.connectAsync(ByteArrayCodec.INSTANCE))
                    .thenCompose(RedisConnector::connectToPrimaries);
        }
        return ((RedisClient) client)
                .connectAsync(ByteArrayCodec.INSTANCE, uri)
                .toCompletableFuture()
                .thenApply(connection -> connection);
    }

    /**
     * Lettuce opens a node's connection on its first command, so the TLS handshake would count against the command
     * timeout. An unreachable primary fails only the commands for its own slots.
     */
    private static CompletableFuture<StatefulConnection<byte[], byte[]>> connectToPrimaries(
            StatefulRedisClusterConnection<byte[], byte[]> connection) {
        return CompletableFuture.allOf(connection.getPartitions().stream()
                        .filter(node -> node.is(NodeFlag.UPSTREAM))
                        .map(node -> connection.getConnectionAsync(
                                node.getUri().getHost(), node.getUri().getPort()))
                        .toArray(CompletableFuture<?>[]::new))
                .handle((_, _) -> connection);
    }

    @Override
    public void close() {
        client.shutdown(Duration.ZERO, Duration.ofSeconds(1));
        resources.shutdown(0, 1, TimeUnit.SECONDS).syncUninterruptibly();
    }

    /**
     * A cluster client flushes once per slot. This consolidates the commands queued for a node into one system call.
     */
    private static final class FlushConsolidationCustomizer implements NettyCustomizer {
        @Override
        public void afterChannelInitialized(Channel channel) {
            channel.pipeline()
                    .addFirst(new FlushConsolidationHandler(
                            FlushConsolidationHandler.DEFAULT_EXPLICIT_FLUSH_AFTER_FLUSHES, true));
        }
    }
}
