package kith.soak;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import kith.local.LocalStack;
import kith.support.StoreSpy;
import kith.support.TestStack;
import software.amazon.awssdk.core.exception.ApiCallTimeoutException;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.services.dynamodb.model.ProvisionedThroughputExceededException;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItemsRequest;

/** A handler process that injects faults into its DynamoDB calls. Arguments: the port and the random seed. */
public final class FaultInjectingNode {
    private FaultInjectingNode() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        StoreSpy storeSpy = new StoreSpy();
        var random = new Random(Long.parseLong(arguments[1]));
        storeSpy.requestHook = (_, request) -> {
            int randomValue = random.nextInt(200);
            if (randomValue == 0) {
                throw ApiCallTimeoutException.create(1500);
            } else if (randomValue == 1) {
                throw ProvisionedThroughputExceededException.builder()
                        .statusCode(429)
                        .build();
            } else if (randomValue < 12 && request instanceof TransactWriteItemsRequest) {
                throw StoreSpy.createCancellationException(randomValue < 8 ? "TransactionConflict" : "ThrottlingError");
            }
            return request;
        };
        storeSpy.dropsResponse = _ -> random.nextInt(100) == 0;
        storeSpy.responseHook = (call, response) -> {
            int randomValue = random.nextInt(4000);
            if (randomValue == 0) {
                Runtime.getRuntime().halt(1);
            } else if (randomValue < 40 && call.request() instanceof TransactWriteItemsRequest) {
                throw ApiCallTimeoutException.create(1500);
            } else if (randomValue < 200) {
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(60));
            }
            return response;
        };
        new LocalStack(Integer.parseInt(arguments[0]))
                .startStack(
                        System.getenv(),
                        TestStack.createTempDirectory(),
                        TestStack.OPERATOR_KEY,
                        new LocalStack.Hooks() {
                            @Override
                            public List<ExecutionInterceptor> getInterceptors(String function) {
                                return List.of(storeSpy.createInterceptor(function));
                            }

                            @Override
                            public boolean shouldPollStreams() {
                                return false;
                            }
                        });
        // Blocks until the test process closes standard input, so this process exits with it.
        var _ = System.in.read();
        System.exit(0);
    }
}
