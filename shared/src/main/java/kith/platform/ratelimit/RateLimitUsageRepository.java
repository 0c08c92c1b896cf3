package kith.platform.ratelimit;

import static software.amazon.awssdk.enhanced.dynamodb.mapper.StaticAttributeTags.primaryPartitionKey;

import java.time.Instant;
import java.util.List;
import kith.platform.dynamodb.Attribute;
import kith.platform.dynamodb.DynamoDbStore;
import kith.platform.dynamodb.EntitySchema;
import kith.platform.dynamodb.EntityStore;
import kith.platform.dynamodb.Expression;
import kith.platform.dynamodb.Table;
import kith.platform.dynamodb.TransactionWrite;

/** Reads and writes the RateLimits table. */
public final class RateLimitUsageRepository {
    private static final Attribute<Instant> ACQUIRED_AT = Attribute.ofInstant("at");
    private static final EntitySchema<Instant> PERMIT_SCHEMA = EntitySchema.createBuilder(Instant.class)
            .addAttribute(ACQUIRED_AT, time -> time)
            .build(values -> values.get(ACQUIRED_AT));

    private static final Attribute<String> ID = Attribute.ofString("id");
    private static final Attribute<List<Instant>> ACQUIRE_TIMES = Attribute.ofList("uses", PERMIT_SCHEMA);
    private static final Attribute<Long> VERSION = Attribute.ofLong("version");
    private static final EntitySchema<RateLimitUsage> SCHEMA = EntitySchema.createBuilder(RateLimitUsage.class)
            .addAttribute(ID, RateLimitUsage::id, primaryPartitionKey())
            .addAttribute(ACQUIRE_TIMES, RateLimitUsage::acquireTimes)
            .addAttribute(VERSION, RateLimitUsage::version)
            .addAttribute(Attribute.TTL, RateLimitUsage::expiresAt)
            .build(values -> new RateLimitUsage(
                    values.get(ID), values.get(ACQUIRE_TIMES), values.get(VERSION), values.get(Attribute.TTL)));

    private final EntityStore<RateLimitUsage> store;

    public RateLimitUsageRepository(DynamoDbStore dynamoDbStore) {
        store = new EntityStore<>(dynamoDbStore, SCHEMA);
    }

    /** The write fails if the stored item is no longer {@code previous}. */
    static TransactionWrite buildReplaceWrite(RateLimitUsage previous, List<Instant> acquireTimes, Instant expiresAt) {
        var updated = new RateLimitUsage(previous.id(), acquireTimes, previous.version() + 1, expiresAt);
        return SCHEMA.buildPutWrite(Table.RATE_LIMITS, updated)
                .addCondition(Expression.buildEqualsCondition(VERSION, previous.version()));
    }

    /** Returns an empty usage if none is stored. */
    RateLimitUsage getUsage(String id) {
        return store.findEntity(Table.RATE_LIMITS.buildKey(id))
                .orElseGet(() -> new RateLimitUsage(id, List.of(), 0, Instant.EPOCH));
    }

    void replaceUsage(RateLimitUsage previous, List<Instant> acquireTimes, Instant expiresAt) {
        store.writeTransaction(List.of(buildReplaceWrite(previous, acquireTimes, expiresAt)));
    }

    void requireUnchanged(RateLimitUsage usage) {
        store.writeTransaction(List.of(TransactionWrite.createConditionCheck(Table.RATE_LIMITS.buildKey(usage.id()))
                .addCondition(Expression.buildEqualsCondition(VERSION, usage.version()))));
    }
}
