package kith.cli.api;

import java.time.Duration;

/** Injectable sleep, so that tests run without delays. */
@FunctionalInterface
public interface Sleeper {
    Sleeper SYSTEM = duration -> {
        try {
            Thread.sleep(duration);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    };

    void sleepFor(Duration duration);
}
