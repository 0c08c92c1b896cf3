package kith.platform.event;

import static software.amazon.awssdk.enhanced.dynamodb.mapper.StaticAttributeTags.primaryPartitionKey;

import kith.platform.dynamodb.Attribute;
import kith.platform.dynamodb.DynamoDbStore;
import kith.platform.dynamodb.EntitySchema;
import kith.platform.dynamodb.EntityStore;
import kith.platform.dynamodb.Table;

/** Writes the FailedRecords table, which only operators read. */
public final class FailedRecordRepository {
    private static final Attribute<String> EVENT_ID = Attribute.ofString("id");
    private static final Attribute<String> STREAM_ARN = Attribute.ofString("stream");
    private static final Attribute<String> KEYS_JSON = Attribute.ofString("keys");
    private static final Attribute<String> EXCEPTION_TYPE = Attribute.ofString("error");
    private static final EntitySchema<FailedRecord> SCHEMA = EntitySchema.createBuilder(FailedRecord.class)
            .addAttribute(EVENT_ID, FailedRecord::eventId, primaryPartitionKey())
            .addAttribute(STREAM_ARN, FailedRecord::streamArn)
            .addAttribute(KEYS_JSON, FailedRecord::keysJson)
            .addAttribute(EXCEPTION_TYPE, FailedRecord::exceptionType)
            .addAttribute(Attribute.TTL, FailedRecord::expiresAt)
            .build(values -> new FailedRecord(
                    values.get(EVENT_ID),
                    values.get(STREAM_ARN),
                    values.get(KEYS_JSON),
                    values.get(EXCEPTION_TYPE),
                    values.get(Attribute.TTL)));

    private final EntityStore<FailedRecord> store;

    public FailedRecordRepository(DynamoDbStore dynamoDbStore) {
        store = new EntityStore<>(dynamoDbStore, SCHEMA);
    }

    public void saveRecord(FailedRecord record) {
        store.putEntity(Table.FAILED_RECORDS, record);
    }
}
