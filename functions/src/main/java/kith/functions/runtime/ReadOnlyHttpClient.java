package kith.functions.runtime;

import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;

/** The HTTP client of priming. It sends only reads, and completes every other request with an empty 200 response. */
record ReadOnlyHttpClient(SdkHttpClient delegate) implements SdkHttpClient {
    @Override
    public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
        return isReadRequest(request.httpRequest()) ? delegate.prepareRequest(request) : new StubbedRequest();
    }

    private static boolean isReadRequest(SdkHttpRequest request) {
        return request.encodedPath().endsWith("/_search")
                || request.firstMatchingHeader("X-Amz-Target")
                        .filter(target -> target.matches(".*\\.(GetItem|BatchGetItem|Query)"))
                        .isPresent();
    }

    @Override
    public void close() {
        delegate.close();
    }

    private static final class StubbedRequest implements ExecutableHttpRequest {
        @Override
        public HttpExecuteResponse call() {
            return HttpExecuteResponse.builder()
                    .response(SdkHttpResponse.builder().statusCode(200).build())
                    .build();
        }

        @Override
        public void abort() {}
    }
}
