package kith.local.lambda;

import java.time.Duration;

/** The properties of the emulator that its stream pollers depend on. */
public enum StoreMode {
    /** Only this process writes to it, and it stores nothing on disk. */
    IN_MEMORY,

    /** Only this process writes to it. After a restart, it restores each record that has no checkpoint. */
    DURABLE,

    /** Other processes may write to it, which only polling detects. */
    SHARED;

    /** Returns the interval between reads of an idle stream. */
    Duration getPollInterval() {
        return Duration.ofSeconds(this == SHARED ? 2 : 30);
    }
}
