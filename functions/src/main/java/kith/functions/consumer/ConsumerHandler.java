package kith.functions.consumer;

import java.util.Map;
import kith.config.Application;
import kith.functions.stream.StreamFunction;
import kith.maintenance.StreamRecordProcessor;
import kith.platform.dynamodb.Key;
import kith.platform.dynamodb.Table;
import kith.platform.id.UserId;

/** Keeps the cache, the Followers table and the search index consistent with the source tables. */
public final class ConsumerHandler extends StreamFunction {
    public ConsumerHandler() {
        this(Application.createFromEnvironment());
    }

    public ConsumerHandler(Application application) {
        super(application, ConsumerHandler::createProcessor);
    }

    private static BatchProcessor createProcessor(Application application) {
        var processor = new StreamRecordProcessor(
                application.createFeatures(), application.getPlatform().delayedInvalidator());
        return records -> Map.of(
                "StreamRecords", (long) records.size(), "CopiesRepaired", (long) processor.processRecords(records));
    }

    @Override
    protected Key getPrimingKey() {
        return Table.SESSIONS.buildKey(UserId.PLACEHOLDER_ID);
    }
}
