package kith.platform.cache;

import com.google.common.util.concurrent.Uninterruptibles;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kith.platform.audit.Discrepancy;
import kith.platform.audit.ReconcileMode;
import kith.platform.dynamodb.Parallel;
import kith.platform.paging.Page;
import org.jspecify.annotations.Nullable;

/** Compares cached values with the current results of their loaders, and deletes the values that differ. */
public final class CacheReconciler {
    /** Allows the invalidation that follows a concurrent write to complete. */
    private static final Duration GRACE_PERIOD = Duration.ofSeconds(1);

    private final RedisExecutor redisExecutor;
    private final List<CacheLoader<?, ?>> loaders;

    public CacheReconciler(RedisExecutor redisExecutor, List<CacheLoader<?, ?>> loaders) {
        this.redisExecutor = redisExecutor;
        this.loaders = loaders;
    }

    public Page<String> scanKeys(@Nullable String cursor, int count) {
        return redisExecutor.scanKeys(CacheRegion.NAMESPACE, cursor, count);
    }

    public List<Discrepancy> reconcileKeys(List<String> keys, ReconcileMode mode) {
        return Parallel.mapConcurrently(loaders, loader -> reconcileRegion(loader, keys, mode)).stream()
                .flatMap(List::stream)
                .toList();
    }

    private <K> List<Discrepancy> reconcileRegion(CacheLoader<K, ?> loader, List<String> keys, ReconcileMode mode) {
        String prefix = loader.region().buildKey("");
        List<K> ids = keys.stream()
                .filter(key -> key.startsWith(prefix))
                .distinct()
                .map(key -> loader.idParser().apply(key.substring(prefix.length())))
                .toList();
        Map<K, byte[]> cachedEntries = readCachedEntries(loader, ids);
        Map<K, byte[]> sourceValues = loader.batchLoader().apply(List.copyOf(cachedEntries.keySet()));
        cachedEntries
                .entrySet()
                .removeIf(entry -> CacheEntryCodec.isLoadedEntry(entry.getValue())
                        && CacheEntryCodec.decodeValue(entry.getValue())
                                .equals(Optional.ofNullable(sourceValues.get(entry.getKey()))
                                        .map(ByteBuffer::wrap)));
        if (cachedEntries.isEmpty()) {
            return List.of();
        }
        Uninterruptibles.sleepUninterruptibly(GRACE_PERIOD);
        Map<K, byte[]> recheckedEntries = readCachedEntries(loader, List.copyOf(cachedEntries.keySet()));
        recheckedEntries
                .entrySet()
                .removeIf(entry -> !Arrays.equals(entry.getValue(), cachedEntries.get(entry.getKey())));
        if (mode.isRepairEnabled()) {
            redisExecutor.executeBypassingBreaker(recheckedEntries.keySet().stream()
                    .map(id -> RedisCommandFactory.buildDeleteCommand(
                            loader.region().buildKey(id)))
                    .toList());
        }
        return recheckedEntries.entrySet().stream()
                .map(entry -> Discrepancy.of(
                        "cache",
                        loader.region().buildKey(entry.getKey()),
                        sourceValues.containsKey(entry.getKey()),
                        !CacheEntryCodec.isNegativeEntry(entry.getValue()),
                        mode.isRepairEnabled()))
                .toList();
    }

    private <K> Map<K, byte[]> readCachedEntries(CacheLoader<K, ?> loader, List<K> ids) {
        var rawEntries = redisExecutor.executeBypassingBreaker(ids.stream()
                .map(id -> RedisCommandFactory.buildGetCommand(loader.region().buildKey(id)))
                .toList());
        Map<K, byte[]> entriesById = new HashMap<>();
        for (int i = 0; i < ids.size(); i++) {
            byte[] rawEntry = rawEntries.get(i);
            if (rawEntry != null && !CacheEntryCodec.isLease(rawEntry)) {
                entriesById.put(ids.get(i), rawEntry);
            }
        }
        return entriesById;
    }
}
