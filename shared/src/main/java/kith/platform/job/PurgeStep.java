package kith.platform.job;

import kith.platform.id.UserId;

/** Deletes one kind of data of a deleted user. It needs no cursor, because processed items no longer exist. */
@FunctionalInterface
public interface PurgeStep {
    /** Leaves room in a transaction for a counter update and condition checks. */
    int BATCH_SIZE = 96;

    /** Deletes up to {@link #BATCH_SIZE} items of each type. Returns {@code true} if none remained. */
    boolean purgeNextBatch(UserId userId);
}
