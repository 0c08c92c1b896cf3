package kith.platform.dynamodb;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.time.Duration;
import java.util.function.Supplier;
import kith.platform.crypto.SecureRandoms;
import kith.platform.error.ApiException;

/** Retries read-modify-write operations that throw {@link WriteConflictException}. */
public final class Retries {
    private static final int MAX_ATTEMPTS = 20;
    private static final long MAX_BACKOFF_MILLIS = 80;

    private Retries() {}

    /** Retries {@code operation} with jittered exponential backoff. Throws 503 after {@code MAX_ATTEMPTS} conflicts. */
    @CanIgnoreReturnValue
    public static <T> T retryOnConflict(Supplier<T> operation) {
        for (int attempt = 1; ; attempt++) {
            try {
                return operation.get();
            } catch (WriteConflictException conflict) {
                if (attempt == MAX_ATTEMPTS) {
                    throw ApiException.createUnavailableError("A record with too many concurrent writes", conflict);
                }
                long maxDelayMillis = Math.min(1L << attempt, MAX_BACKOFF_MILLIS);
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(SecureRandoms.generateLong(maxDelayMillis)));
            }
        }
    }

    public static void runWithConflictRetry(Runnable operation) {
        retryOnConflict(() -> {
            operation.run();
            return true;
        });
    }
}
