package kith.bench.load;

import java.util.SplittableRandom;
import java.util.stream.IntStream;
import kith.platform.cache.CacheRegion;

/**
 * Simulates one cache entry per user, with the TTL and refresh-ahead policy of a cache region. Time is in seconds from
 * 0, up to 9 hours.
 */
public final class SimulatedCacheRegion {
    private final SplittableRandom random = new SplittableRandom(3);
    private final CacheRegion region;
    private final short[] expirySeconds;
    private long loadCount;
    private long refreshCount;

    public SimulatedCacheRegion(CacheRegion region, int userCount) {
        this.region = region;
        expirySeconds = new short[userCount];
    }

    public void simulateRead(int userIndex, int nowSeconds) {
        if (expirySeconds[userIndex] <= nowSeconds) {
            loadCount++;
        } else if (random.nextDouble()
                < region.computeRefreshProbability(getAgeSeconds(userIndex, nowSeconds) * 1000L)) {
            refreshCount++;
        } else {
            return;
        }
        expirySeconds[userIndex] = (short) (nowSeconds + computeTtlSeconds(userIndex));
    }

    /** Returns zero or less if the entry has expired. */
    public int getRemainingTtlSeconds(int userIndex, int nowSeconds) {
        return expirySeconds[userIndex] - nowSeconds;
    }

    public int getAgeSeconds(int userIndex, int nowSeconds) {
        return computeTtlSeconds(userIndex) - getRemainingTtlSeconds(userIndex, nowSeconds);
    }

    public long countCachedEntries(int nowSeconds) {
        return IntStream.range(0, expirySeconds.length)
                .filter(userIndex -> getRemainingTtlSeconds(userIndex, nowSeconds) > 0)
                .count();
    }

    public long getLoadCount() {
        return loadCount;
    }

    public long getRefreshCount() {
        return refreshCount;
    }

    /** Derives a uniformly distributed TTL from {@code userIndex}, so that no TTL has to be stored. */
    private int computeTtlSeconds(int userIndex) {
        long ttlRangeMillis = region.getMaxTtlMillis() - region.getMinTtlMillis();
        return (int) ((region.getMinTtlMillis() + ttlRangeMillis * (userIndex % 64) / 63) / 1000);
    }
}
