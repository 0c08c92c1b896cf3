package kith.functions.invalidator;

import java.util.Map;
import java.util.stream.Stream;
import kith.config.Application;
import kith.functions.stream.StreamFunction;
import kith.platform.cache.DelayedInvalidationRepository;
import kith.platform.cache.DelayedInvalidator;
import kith.platform.dynamodb.Key;
import kith.platform.dynamodb.Table;
import kith.platform.id.UserId;

/** Applies delayed invalidations. It is a separate function because it blocks until each one is due. */
public final class InvalidatorHandler extends StreamFunction {
    public InvalidatorHandler() {
        this(Application.createFromEnvironment());
    }

    public InvalidatorHandler(Application application) {
        super(application, InvalidatorHandler::createProcessor);
    }

    private static BatchProcessor createProcessor(Application application) {
        DelayedInvalidator invalidator = application.getPlatform().delayedInvalidator();
        return records -> {
            invalidator.processInvalidations(records.stream()
                    .flatMap(record -> Stream.ofNullable(record.newImage()))
                    .map(DelayedInvalidationRepository::parseItem)
                    .toList());
            return Map.of();
        };
    }

    /** This stream's lag is the intended delay, which would mask the lag of the other streams. */
    @Override
    protected boolean shouldReportLag() {
        return false;
    }

    @Override
    protected Key getPrimingKey() {
        return Table.INVALIDATIONS.buildKey(UserId.PLACEHOLDER_ID);
    }
}
