package kith.platform.ratelimit;

import java.time.Instant;
import java.util.List;

/**
 * The times at which one subject acquired the permits of one rate limit, oldest first.
 *
 * @param version used for optimistic locking; zero if no item is stored
 */
record RateLimitUsage(String id, List<Instant> acquireTimes, long version, Instant expiresAt) {}
