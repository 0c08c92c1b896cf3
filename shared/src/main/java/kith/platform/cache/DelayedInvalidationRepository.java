package kith.platform.cache;

import static software.amazon.awssdk.enhanced.dynamodb.mapper.StaticAttributeTags.primaryPartitionKey;

import com.google.common.base.Splitter;
import java.time.Duration;
import java.time.Instant;
import kith.platform.dynamodb.Attribute;
import kith.platform.dynamodb.DynamoDbStore;
import kith.platform.dynamodb.EntitySchema;
import kith.platform.dynamodb.EntityStore;
import kith.platform.dynamodb.Item;
import kith.platform.dynamodb.Table;

/** Writes the Invalidations table, whose items are read only from its stream. */
public final class DelayedInvalidationRepository {
    private static final Duration RETENTION = Duration.ofHours(1);

    private static final Attribute<String> ID = Attribute.ofString("id");
    private static final Attribute<String> KEYS = Attribute.ofString("keys");
    private static final Attribute<Instant> DUE_AT = Attribute.ofInstant("dueAt");
    private static final EntitySchema<DelayedInvalidation> SCHEMA = EntitySchema.createBuilder(
                    DelayedInvalidation.class)
            .addAttribute(ID, DelayedInvalidation::id, primaryPartitionKey())
            .addAttribute(KEYS, invalidation -> String.join("\n", invalidation.keys()))
            .addAttribute(DUE_AT, DelayedInvalidation::dueAt)
            .addAttribute(Attribute.TTL, invalidation -> invalidation.dueAt().plus(RETENTION))
            .build(values -> new DelayedInvalidation(
                    values.get(ID), Splitter.on('\n').splitToList(values.get(KEYS)), values.get(DUE_AT)));

    private final EntityStore<DelayedInvalidation> store;

    public DelayedInvalidationRepository(DynamoDbStore dynamoDbStore) {
        store = new EntityStore<>(dynamoDbStore, SCHEMA);
    }

    public static DelayedInvalidation parseItem(Item item) {
        return SCHEMA.parseItem(item);
    }

    void saveInvalidation(DelayedInvalidation invalidation) {
        store.putEntity(Table.INVALIDATIONS, invalidation);
    }
}
