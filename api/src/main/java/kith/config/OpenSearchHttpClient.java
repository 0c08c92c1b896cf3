package kith.config;

import java.net.URI;
import kith.search.OpenSearchIndex;
import kith.search.SearchIndex;
import org.opensearch.client.json.jackson3.JacksonJsonpMapper;
import org.opensearch.client.opensearch.OpenSearchClient;
import org.opensearch.client.transport.aws.AwsSdk2Transport;
import org.opensearch.client.transport.aws.AwsSdk2TransportOptions;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.regions.Region;

/**
 * HTTP client adapter for OpenSearch. The signing transport accepts only a host and assumes HTTPS, so this adapter
 * restores {@code scheme}.
 */
record OpenSearchHttpClient(String scheme, SdkHttpClient httpClient) implements SdkHttpClient {
    static SearchIndex createSearchIndex(URI url, Settings settings, SharedClients sharedClients) {

        return new OpenSearchIndex(new OpenSearchClient(new AwsSdk2Transport(
                new OpenSearchHttpClient(
                        url.getScheme(), sharedClients.httpClientPools().getClient(settings.storeTimeout())),
                url.getAuthority(),
                "es",
                Region.of(settings.awsRegion()),
                AwsSdk2TransportOptions.builder()
                        // The default mapper needs Jackson 2, which is not on the class path.
                        .setMapper(new JacksonJsonpMapper())
                        .setCredentials(sharedClients.credentialsProvider())
                        .build())));
    }

    @Override
    public ExecutableHttpRequest prepareRequest(HttpExecuteRequest signedRequest) {
        return httpClient.prepareRequest(HttpExecuteRequest.builder()
                .request(signedRequest.httpRequest().copy(request -> request.protocol(scheme)))
                .contentStreamProvider(signedRequest.contentStreamProvider().orElse(null))
                .build());
    }

    /** Does nothing, because {@code httpClient} is shared by the whole process. */
    @Override
    public void close() {}
}
