package kith.maintenance;

import java.util.List;
import kith.platform.Feature;
import kith.platform.cache.DelayedInvalidator;
import kith.platform.event.StreamRecord;
import kith.platform.event.StreamSubscriber;

/** Real-time reconciliation: after each write, invalidates the affected cache keys again and updates derived data. */
public final class StreamRecordProcessor {
    private final List<Feature> features;
    private final List<StreamSubscriber> subscribers;
    private final DelayedInvalidator delayedInvalidator;

    public StreamRecordProcessor(List<Feature> features, DelayedInvalidator delayedInvalidator) {
        this.features = features;
        this.delayedInvalidator = delayedInvalidator;
        subscribers = features.stream()
                .flatMap(feature -> feature.createStreamSubscribers().stream())
                .toList();
    }

    /** Idempotent and independent of record order. Returns the number of derived items written. */
    public int processRecords(List<StreamRecord> records) {
        delayedInvalidator.invalidateKeys(records.stream()
                .flatMap(record -> features.stream().flatMap(feature -> feature.streamCacheKeys(record)))
                .distinct()
                .toList());
        int writtenCount = 0;
        for (StreamSubscriber subscriber : subscribers) {
            List<StreamRecord> tableRecords = records.stream()
                    .filter(record -> record.key().table() == subscriber.table())
                    .toList();
            if (!tableRecords.isEmpty()) {
                writtenCount += subscriber.processor().applyAsInt(tableRecords);
            }
        }
        return writtenCount;
    }
}
