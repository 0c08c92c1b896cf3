package kith.functions.stream;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import kith.config.Application;
import kith.functions.runtime.KithFunction;
import kith.platform.dynamodb.Key;
import kith.platform.error.ApiException;
import kith.platform.error.ErrorCode;
import kith.platform.event.FailedRecord;
import kith.platform.event.FailedRecordRepository;
import kith.platform.event.StreamRecord;
import kith.platform.json.Json;
import kith.platform.telemetry.StreamMetrics;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Base class of the functions that consume DynamoDB streams. An outage is reported as a partial batch failure, so
 * Lambda retries the remaining records. A record that fails for any other reason is a poison record: its key is written
 * to the FailedRecords table, and processing of the shard continues.
 */
public abstract class StreamFunction extends KithFunction {
    private static final Logger LOGGER = LoggerFactory.getLogger(StreamFunction.class);

    private static final Duration FAILED_RECORD_RETENTION = Duration.ofDays(14);

    private final FailedRecordRepository failedRecordRepository;
    private final Clock clock;
    private final StreamMetrics streamMetrics;

    /** Processes a batch of records. Must be idempotent. */
    @FunctionalInterface
    protected interface BatchProcessor {
        /** Returns the metrics to emit for {@code records}. */
        Map<String, Long> processRecords(List<StreamRecord> records);
    }

    private final Function<Application, BatchProcessor> processorFactory;
    private final BatchProcessor processor;

    protected StreamFunction(Application application, Function<Application, BatchProcessor> processorFactory) {
        super(application);
        failedRecordRepository =
                new FailedRecordRepository(application.getPlatform().store());
        clock = application.getPlatform().clock();
        streamMetrics = new StreamMetrics(application.getSettings().tablePrefix(), clock);
        this.processorFactory = processorFactory;
        processor = processorFactory.apply(application);
    }

    /** Returns the key of a synthetic record that is used for priming. */
    protected abstract Key getPrimingKey();

    @Override
    protected void primeHandler(Application primingApplication) throws IOException {
        handleEvent("{}".getBytes(UTF_8), OutputStream.nullOutputStream());
        StreamMetrics.primeClasses();
        var _ = processorFactory
                .apply(primingApplication)
                .processRecords(List.of(new StreamRecord(getPrimingKey(), null, null)));
    }

    protected boolean shouldReportLag() {
        return true;
    }

    /** Handles a scheduled event that names {@code task}. */
    protected void runTask(String task) {
        throw new IllegalArgumentException("Unsupported task: " + task);
    }

    @Override
    protected final void handleEvent(byte[] json, OutputStream output) throws IOException {
        JsonNode event = Json.readTree(json);
        List<JsonNode> records = event.path("Records").valueStream().toList();
        ObjectNode result = Json.createObject();
        ArrayNode failures = result.putArray("batchItemFailures");
        if (event.has("task")) {
            runTask(event.get("task").asString());
        } else if (!records.isEmpty()) {
            long oldestRecordMillis = (long) (1000
                    * records.getFirst()
                            .at("/dynamodb/ApproximateCreationDateTime")
                            .asDouble());
            Map<String, Long> metrics = new HashMap<>();
            processBatch(records, metrics)
                    .ifPresent(failedRecord -> failures.addObject()
                            .put(
                                    "itemIdentifier",
                                    failedRecord.at("/dynamodb/SequenceNumber").asString()));
            streamMetrics.publishBatch(
                    metrics,
                    shouldReportLag() ? OptionalLong.of(clock.millis() - oldestRecordMillis) : OptionalLong.empty());
        }
        output.write(Json.toBytes(result));
    }

    /** Bisects a failing batch until the poison record is isolated. Returns the first record to retry, if any. */
    private Optional<JsonNode> processBatch(List<JsonNode> records, Map<String, Long> metrics) {
        try {
            processor
                    .processRecords(records.stream()
                            .map(StreamRecordDecoder::decodeRecord)
                            .toList())
                    .forEach((name, value) -> metrics.merge(name, value, Long::sum));
            return Optional.empty();
        } catch (RuntimeException failure) {
            if (failure instanceof ApiException exception && exception.getErrorCode() == ErrorCode.UNAVAILABLE) {
                LOGGER.atWarn()
                        .addKeyValue(
                                "eventId", records.getFirst().path("eventID").asString())
                        .setCause(exception)
                        .log(exception.getDetail());
                return Optional.of(records.getFirst());
            }
            if (records.size() > 1) {
                int midpoint = records.size() / 2;
                return processBatch(records.subList(0, midpoint), metrics)
                        .or(() -> processBatch(records.subList(midpoint, records.size()), metrics));
            }
            writeFailedRecord(records.getFirst(), failure);
            metrics.merge("FailedRecords", 1L, Long::sum);
            return Optional.empty();
        }
    }

    private void writeFailedRecord(JsonNode record, RuntimeException failure) {
        String eventId = record.path("eventID").asString();
        LOGGER.atError().addKeyValue("eventId", eventId).setCause(failure).log("poison record");
        failedRecordRepository.saveRecord(new FailedRecord(
                eventId,
                record.path("eventSourceARN").asString(),
                record.at("/dynamodb/Keys").toString(),
                failure.getClass().getName(),
                clock.instant().plus(FAILED_RECORD_RETENTION)));
    }
}
