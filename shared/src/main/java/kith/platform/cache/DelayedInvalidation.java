package kith.platform.cache;

import java.time.Instant;
import java.util.List;

/** Cache keys to delete at {@code dueAt}. */
public record DelayedInvalidation(String id, List<String> keys, Instant dueAt) {}
