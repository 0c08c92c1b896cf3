package kith.config;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;

/** The process's HTTP connection pools for AWS, one for each socket timeout. */
public final class HttpClientPools implements AutoCloseable {
    private final Map<Duration, SdkHttpClient> clientsBySocketTimeout = new ConcurrentHashMap<>();
    private final UnaryOperator<SdkHttpClient> decorator;

    public HttpClientPools() {
        this(UnaryOperator.identity());
    }

    public HttpClientPools(UnaryOperator<SdkHttpClient> decorator) {
        this.decorator = decorator;
    }

    SdkHttpClient getClient(Duration socketTimeout) {
        return clientsBySocketTimeout.computeIfAbsent(
                socketTimeout,
                _ -> decorator.apply(Apache5HttpClient.builder()
                        .maxConnections(128)
                        .connectionTimeout(Duration.ofSeconds(1))
                        .socketTimeout(socketTimeout)
                        .tcpKeepAlive(true)
                        .build()));
    }

    @Override
    public void close() {
        clientsBySocketTimeout.values().forEach(SdkHttpClient::close);
    }
}
