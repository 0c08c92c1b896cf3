package kith.platform.telemetry;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.distribution.CountAtBucket;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import kith.platform.json.Json;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Exports a cumulative Micrometer registry in CloudWatch embedded metric format, for which Micrometer has no registry of
 * its own. Tags become dimensions, in addition to {@code Stack}. Thread-safe: a value recorded during an export is
 * included in that export or in the next one.
 */
final class EmbeddedMetricExporter {
    private static final String NAMESPACE = "Kith";

    private final MeterRegistry registry = new SimpleMeterRegistry();
    private final String stackName;
    private final Clock clock;
    private final Map<Meter.Id, Long> exportedCounts = new HashMap<>();
    private final Map<Meter.Id, long[]> exportedBucketCounts = new HashMap<>();

    EmbeddedMetricExporter(String stackName, Clock clock) {
        this.stackName = stackName;
        this.clock = clock;
    }

    MeterRegistry getRegistry() {
        return registry;
    }

    /**
     * Returns one JSON line per tag set, with what was recorded since the previous call. A tag set that has no gauge
     * and no new values is omitted.
     */
    synchronized List<String> exportLines() {
        List<String> lines = new ArrayList<>();
        registry.getMeters().stream()
                // SimpleMeterRegistry adds a gauge for each histogram bucket.
                .filter(meter -> meter.getId().syntheticAssociation() == null)
                .collect(Collectors.groupingBy(meter -> meter.getId().getTags()))
                .forEach((tags, meters) -> {
                    ObjectNode document = Json.createObject();
                    boolean hasNewValues = false;
                    for (Meter meter : meters) {
                        hasNewValues |= putMeterValue(document, meter);
                    }
                    if (hasNewValues) {
                        putMetadata(document, tags);
                        lines.add(Json.toJsonString(document));
                    }
                });
        return lines;
    }

    /** Returns whether {@code meter} has a new value. */
    private boolean putMeterValue(ObjectNode document, Meter meter) {
        return switch (meter) {
            case Counter counter -> putCounterIncrement(document, counter);
            case Timer timer -> putHistogram(document, timer);
            case Gauge gauge -> {
                document.put(gauge.getId().getName(), Math.round(gauge.value()));
                yield true;
            }
            default -> throw new IllegalArgumentException("Unsupported meter type: " + meter.getId());
        };
    }

    private boolean putCounterIncrement(ObjectNode document, Counter counter) {
        long totalCount = (long) counter.count();
        long increment = totalCount - exportedCounts.getOrDefault(counter.getId(), 0L);
        exportedCounts.put(counter.getId(), totalCount);
        document.put(counter.getId().getName(), increment);
        return increment > 0;
    }

    /**
     * Writes the midpoint and the count of each non-empty bucket. CloudWatch merges such histograms across instances,
     * which is impossible with precomputed percentiles.
     */
    private boolean putHistogram(ObjectNode document, Timer timer) {
        CountAtBucket[] buckets = timer.takeSnapshot().histogramCounts();
        long[] previousCounts = exportedBucketCounts.computeIfAbsent(timer.getId(), _ -> new long[buckets.length]);
        ObjectNode histogram = Json.createObject();
        ArrayNode values = histogram.putArray("Values");
        ArrayNode counts = histogram.putArray("Counts");
        long sampleCount = 0;
        double sumMillis = 0;
        for (int i = 0; i < buckets.length; i++) {
            // Micrometer's count for a bucket includes all lower buckets.
            long bucketCount = (long) (buckets[i].count() - (i == 0 ? 0 : buckets[i - 1].count()));
            long increment = bucketCount - previousCounts[i];
            previousCounts[i] = bucketCount;
            if (increment > 0) {
                double lowerBoundMillis = i == 0 ? 0 : buckets[i - 1].bucket(MILLISECONDS);
                double midpointMillis = roundToMicroseconds((lowerBoundMillis + buckets[i].bucket(MILLISECONDS)) / 2);
                values.add(midpointMillis);
                counts.add(increment);
                sampleCount += increment;
                sumMillis += midpointMillis * increment;
            }
        }
        if (sampleCount == 0) {
            return false;
        }
        histogram.set("Min", values.get(0));
        histogram.set("Max", values.get(values.size() - 1));
        histogram.put("Count", sampleCount).put("Sum", roundToMicroseconds(sumMillis));
        document.set(timer.getId().getName(), histogram);
        return true;
    }

    private static double roundToMicroseconds(double millis) {
        return Math.round(millis * 1000) / 1000.0;
    }

    /** Declares every existing property of {@code document} as a metric, then adds the dimensions. */
    private void putMetadata(ObjectNode document, List<Tag> tags) {
        ObjectNode metadata = Json.createObject().put("Timestamp", clock.millis());
        ObjectNode directive =
                metadata.putArray("CloudWatchMetrics").addObject().put("Namespace", NAMESPACE);
        ArrayNode dimensionNames = directive.putArray("Dimensions").addArray().add("Stack");
        ArrayNode definitions = directive.putArray("Metrics");
        for (String name : document.propertyNames()) {
            definitions.addObject().put("Name", name).put("Unit", name.endsWith("Millis") ? "Milliseconds" : "Count");
        }
        document.put("Stack", stackName);
        for (Tag tag : tags) {
            dimensionNames.add(tag.getKey());
            document.put(tag.getKey(), tag.getValue());
        }
        document.set("_aws", metadata);
    }
}
