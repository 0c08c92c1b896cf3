package kith.cli.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.regions.Region;

class SigV4AuthenticatorTest {
    @Test
    void resolveRegionPrefersHostOverProvider() {
        assertThat(resolveRegion("https://abc.execute-api.cn-north-1.amazonaws.com.cn"))
                .isEqualTo("cn-north-1");
        assertThat(resolveRegion("https://api.example.com")).isEqualTo("eu-west-1");
    }

    @Test
    void buildHeadersSignsRequestForApiGateway() {
        var authenticator = new SigV4Authenticator(
                "eu-west-1", StaticCredentialsProvider.create(AwsSessionCredentials.create("id", "secret", "token")));
        var headers = authenticator.buildHeaders("POST", URI.create("https://api.example.com/v1/admin/audit"), "{}");
        assertThat(headers.get("Authorization")).contains("/eu-west-1/execute-api/aws4_request", "SignedHeaders=host;");
        assertThat(headers).containsEntry("X-Amz-Security-Token", "token").doesNotContainKey("Host");
    }

    private static String resolveRegion(String url) {
        return SigV4Authenticator.resolveRegion(URI.create(url), () -> Region.EU_WEST_1);
    }
}
