package kith.cli.api;

import java.net.URI;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import kith.cli.terminal.CommandException;
import kith.cli.terminal.ExitCode;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.ContentStreamProvider;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.regions.providers.AwsRegionProvider;
import software.amazon.awssdk.regions.providers.DefaultAwsRegionProviderChain;

/** Signs requests for API Gateway's IAM authorizer. */
public record SigV4Authenticator(String region, AwsCredentialsProvider credentialsProvider)
        implements RequestAuthenticator {
    private static final Pattern API_GATEWAY_HOST_PATTERN = Pattern.compile("\\.execute-api\\.([a-z0-9-]+)\\.");

    public static SigV4Authenticator createFromAwsSettings(URI serviceUrl) {
        return new SigV4Authenticator(
                resolveRegion(serviceUrl, new DefaultAwsRegionProviderChain()),
                DefaultCredentialsProvider.builder().build());
    }

    static String resolveRegion(URI serviceUrl, AwsRegionProvider regionProvider) {
        var hostMatcher = API_GATEWAY_HOST_PATTERN.matcher(serviceUrl.getHost());
        try {
            return hostMatcher.find()
                    ? hostMatcher.group(1)
                    : regionProvider.getRegion().id();
        } catch (SdkException _) {
            throw CommandException.createInputError(
                    "set KITH_OPERATOR_KEY for a local service, or AWS_REGION for one on AWS");
        }
    }

    @Override
    public Map<String, String> buildHeaders(String method, URI uri, String body) {
        var request = SdkHttpRequest.builder()
                .method(SdkHttpMethod.fromValue(method))
                .uri(uri)
                .build();
        var headers = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
        try {
            AwsV4HttpSigner.create()
                    .sign(signRequest -> signRequest
                            .identity(credentialsProvider.resolveCredentials())
                            .request(request)
                            .payload(ContentStreamProvider.fromUtf8String(body))
                            .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, "execute-api")
                            .putProperty(AwsV4HttpSigner.REGION_NAME, region))
                    .request()
                    .forEachHeader((name, values) -> headers.put(name, values.getFirst()));
        } catch (SdkException e) {
            throw new CommandException(
                    ExitCode.SERVICE_ERROR,
                    "set KITH_OPERATOR_KEY for a local service, or sign in to AWS. AWS SDK error: " + e.getMessage());
        }
        headers.remove("Host"); // HttpClient sets this restricted header itself.
        return headers;
    }
}
