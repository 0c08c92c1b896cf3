package kith.platform.cache;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import kith.platform.crypto.SecureRandoms;

/**
 * Refresh-ahead: reloads entries that are still being read before they expire, so that no request waits for a cache
 * load. One thread processes the refreshes in batches, which bounds the load on DynamoDB when it is slow.
 *
 * <p>A refresh runs concurrently with requests, and Lambda can freeze it at any point for any duration, so nothing
 * depends on its completion. The old entry acts as the lease: after a delete or expiry, the refresh stores nothing.
 */
final class CacheRefresher {
    /** At this limit, a refresh is skipped until the next read of the entry. */
    private static final int MAX_IN_FLIGHT_KEYS = 1000;

    /** A batch load costs little more than loading one value. */
    private static final Duration BATCH_WINDOW = Duration.ofSeconds(1);

    /** The delay after a failure. Without it, every instance would keep requesting a throttled item. */
    private static final Duration BACKOFF = Duration.ofSeconds(10);

    /**
     * Arguments: the old entry, the new entry, the difference between their load times, and the maximum TTL. The TTL is
     * extended by that difference, so a delayed refresh does not extend it further.
     */
    private static final String COMPARE_AND_SET_SCRIPT = """
            if redis.call('GET', KEYS[1]) == ARGV[1] then
              redis.call('SET', KEYS[1], ARGV[2], 'PX', math.min(redis.call('PTTL', KEYS[1]) + ARGV[3], ARGV[4]))
            end return 0""";

    private record PendingRefresh<K>(CacheLoader<K, ?> loader, Map<K, byte[]> oldEntries) {}

    private final RedisExecutor redisExecutor;
    private final Clock clock;
    private final Consumer<Throwable> onFailure;
    private final Set<String> inFlightKeys = ConcurrentHashMap.newKeySet();
    private final Map<CacheRegion, PendingRefresh<?>> pendingRefreshes = new HashMap<>();
    private boolean isWorkerRunning;
    private volatile long backoffDeadlineMillis;

    CacheRefresher(RedisExecutor redisExecutor, Clock clock, Consumer<Throwable> onFailure) {
        this.redisExecutor = redisExecutor;
        this.clock = clock;
        this.onFailure = onFailure;
    }

    /** Called on each cache hit. Does not block. */
    <K> void scheduleRefreshIfDue(CacheLoader<K, ?> loader, K id, byte[] oldEntry, long nowMillis) {
        double probability =
                loader.region().computeRefreshProbability(nowMillis - CacheEntryCodec.getLoadTimeMillis(oldEntry));
        if (probability > 0
                && nowMillis >= backoffDeadlineMillis
                && SecureRandoms.generateDouble() < probability
                && inFlightKeys.size() < MAX_IN_FLIGHT_KEYS
                && inFlightKeys.add(loader.region().buildKey(id))) {
            enqueueRefresh(loader, id, oldEntry);
        }
    }

    boolean hasPendingRefreshes() {
        return !inFlightKeys.isEmpty();
    }

    @SuppressWarnings("unchecked") // A region has one loader.
    private synchronized <K> void enqueueRefresh(CacheLoader<K, ?> loader, K id, byte[] oldEntry) {
        var pendingRefresh = (PendingRefresh<K>)
                pendingRefreshes.computeIfAbsent(loader.region(), _ -> new PendingRefresh<>(loader, new HashMap<>()));
        pendingRefresh.oldEntries().put(id, oldEntry);
        if (!isWorkerRunning) {
            isWorkerRunning = true;
            Thread.startVirtualThread(this::runWorkerLoop);
        }
    }

    private void runWorkerLoop() {
        do {
            Uninterruptibles.sleepUninterruptibly(BATCH_WINDOW);
            drainPendingRefreshes().forEach(this::refreshEntries);
        } while (continueIfPending());
    }

    private synchronized boolean continueIfPending() {
        isWorkerRunning = !pendingRefreshes.isEmpty();
        return isWorkerRunning;
    }

    private synchronized List<PendingRefresh<?>> drainPendingRefreshes() {
        List<PendingRefresh<?>> drainedRefreshes = List.copyOf(pendingRefreshes.values());
        pendingRefreshes.clear();
        return drainedRefreshes;
    }

    private <K> void refreshEntries(PendingRefresh<K> pendingRefresh) {
        try {
            for (List<K> ids : Iterables.partition(pendingRefresh.oldEntries().keySet(), CacheLoader.MAX_BATCH_SIZE)) {
                if (clock.millis() >= backoffDeadlineMillis) {
                    pendingRefresh
                            .loader()
                            .loadEntries(ids, clock.millis())
                            .forEach((id, newEntry) -> replaceEntry(
                                    pendingRefresh.loader().region(),
                                    id,
                                    requireNonNull(pendingRefresh.oldEntries().get(id)),
                                    newEntry));
                }
            }
        } catch (RuntimeException | Error failure) {
            handleFailure(failure);
        } finally {
            pendingRefresh
                    .oldEntries()
                    .keySet()
                    .forEach(id ->
                            inFlightKeys.remove(pendingRefresh.loader().region().buildKey(id)));
        }
    }

    private void replaceEntry(CacheRegion region, Object id, byte[] oldEntry, byte[] newEntry) {
        redisExecutor.dispatchCommandAsync(
                RedisCommandFactory.buildEvalCommand(
                        COMPARE_AND_SET_SCRIPT,
                        region.buildKey(id),
                        oldEntry,
                        newEntry,
                        RedisCommandFactory.encodeNumber(CacheEntryCodec.getLoadTimeMillis(newEntry)
                                - CacheEntryCodec.getLoadTimeMillis(oldEntry)),
                        RedisCommandFactory.encodeNumber(
                                region.getMaxTtlMillis(!CacheEntryCodec.isNegativeEntry(newEntry)))),
                _ -> {},
                this::handleFailure);
    }

    private void handleFailure(Throwable failure) {
        backoffDeadlineMillis = clock.millis() + BACKOFF.toMillis();
        onFailure.accept(failure);
    }
}
