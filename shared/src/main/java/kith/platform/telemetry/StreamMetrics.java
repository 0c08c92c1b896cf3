package kith.platform.telemetry;

import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Writes a stream function's metrics to standard output in CloudWatch embedded metric format. Every batch is flushed,
 * because alarms depend on single occurrences. Thread-safe.
 */
public final class StreamMetrics {
    private static final String LAG_METRIC_NAME = "StreamLagMillis";

    private final EmbeddedMetricExporter exporter;
    private final AtomicLong latestLagMillis = new AtomicLong();

    public StreamMetrics(String stackName, Clock clock) {
        exporter = new EmbeddedMetricExporter(stackName, clock);
    }

    /**
     * Records one batch and writes its metrics immediately.
     *
     * @param countsByMetricName the increment of each counter
     * @param lagMillis the age of the batch's oldest record; always empty for a function that does not report lag
     */
    public synchronized void publishBatch(Map<String, Long> countsByMetricName, OptionalLong lagMillis) {
        recordBatch(countsByMetricName, lagMillis);
        exporter.exportLines().forEach(System.out::println);
    }

    /** Loads the recording and export code before a SnapStart snapshot, on a separate instance. Writes nothing. */
    public static void primeClasses() {
        var metrics = new StreamMetrics("priming", Clock.systemUTC());
        metrics.recordBatch(Map.of("Priming", 1L), OptionalLong.of(0));
        var _ = metrics.exporter.exportLines();
    }

    private void recordBatch(Map<String, Long> countsByMetricName, OptionalLong lagMillis) {
        MeterRegistry registry = exporter.getRegistry();
        countsByMetricName.forEach((name, count) -> registry.counter(name).increment(count.doubleValue()));
        if (lagMillis.isPresent()) {
            latestLagMillis.set(lagMillis.getAsLong());
            if (registry.find(LAG_METRIC_NAME).gauge() == null) {
                var _ = registry.gauge(LAG_METRIC_NAME, latestLagMillis);
            }
        }
    }
}
