package kith.platform.cache;

import java.time.Duration;
import java.util.List;

/**
 * Stores a marker while a large invalidation is in progress. If the invalidation fails, the retried write finds the
 * marker and repeats it; any other no-op write skips it. A Redis flush deletes the marker together with the stale
 * values.
 */
public final class PendingInvalidations {
    private static final String KEY_PREFIX = "kith-pending:";
    private static final Duration TTL = Duration.ofHours(1);

    private final RedisExecutor redisExecutor;

    public PendingInvalidations(RedisExecutor redisExecutor) {
        this.redisExecutor = redisExecutor;
    }

    public void markInvalidationPending(String invalidationName) {
        redisExecutor.executePipeline(
                List.of(RedisCommandFactory.buildSetIfAbsentCommand(KEY_PREFIX + invalidationName, new byte[1], TTL)));
    }

    public boolean isInvalidationPending(String invalidationName) {
        return redisExecutor
                        .executePipeline(List.of(RedisCommandFactory.buildGetCommand(KEY_PREFIX + invalidationName)))
                        .getFirst()
                != null;
    }

    public void markInvalidationFinished(String invalidationName) {
        redisExecutor.executePipeline(List.of(RedisCommandFactory.buildDeleteCommand(KEY_PREFIX + invalidationName)));
    }
}
