package kith.platform.cache;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kith.platform.crypto.SecureRandoms;
import kith.platform.error.ApiException;

/**
 * Deletes cache keys immediately and again after a delay. A Redis failover can lose the last 30 seconds of writes, and
 * the delay is longer than that, so at least one delete persists. The second delete is recorded in DynamoDB, whose
 * stream delivers it to {@link #processInvalidations}.
 */
public final class DelayedInvalidator {
    public static final Duration DELAY = Duration.ofSeconds(35);

    private static final Duration CLOCK_POLL_INTERVAL = Duration.ofMillis(100);

    /** Keeps an item under DynamoDB's 400 KB with keys of the maximum length. */
    private static final int KEYS_PER_ITEM = 500;

    private final DelayedInvalidationRepository invalidationRepository;
    private final Cache cache;
    private final Clock clock;

    public DelayedInvalidator(DelayedInvalidationRepository invalidationRepository, Cache cache, Clock clock) {
        this.invalidationRepository = invalidationRepository;
        this.cache = cache;
        this.clock = clock;
    }

    public void invalidateKeys(Collection<String> keys) {
        cache.invalidateKeys(keys);
        Instant dueAt = clock.instant().plus(DELAY);
        for (List<String> chunk : Iterables.partition(keys, KEYS_PER_ITEM)) {
            invalidationRepository.saveInvalidation(
                    new DelayedInvalidation(SecureRandoms.generateHex(16), chunk, dueAt));
        }
    }

    /**
     * For values that are loaded from the cached value at {@code sourceKey}. Items are applied in any order, so each one
     * deletes that key first.
     */
    public void invalidateDependentKeys(String sourceKey, List<String> keys) {
        Lists.partition(keys, KEYS_PER_ITEM - 1)
                .forEach(chunk -> invalidateKeys(
                        Stream.concat(Stream.of(sourceKey), chunk.stream()).toList()));
    }

    /** Waits until each of {@code invalidations} is due, and deletes its keys. */
    public void processInvalidations(List<DelayedInvalidation> invalidations) {
        Deque<DelayedInvalidation> pendingInvalidations = invalidations.stream()
                .sorted(Comparator.comparing(DelayedInvalidation::dueAt))
                .collect(Collectors.toCollection(ArrayDeque::new));
        while (!pendingInvalidations.isEmpty()) {
            List<String> dueKeys = new ArrayList<>();
            while (!pendingInvalidations.isEmpty()
                    && !pendingInvalidations.getFirst().dueAt().isAfter(clock.instant())) {
                dueKeys.addAll(pendingInvalidations.removeFirst().keys());
            }
            if (dueKeys.isEmpty()) {
                sleepPollInterval();
            } else {
                cache.invalidateKeys(dueKeys);
            }
        }
    }

    private static void sleepPollInterval() {
        try {
            Thread.sleep(CLOCK_POLL_INTERVAL);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw ApiException.createUnavailableError("Cache invalidation", e);
        }
    }
}
