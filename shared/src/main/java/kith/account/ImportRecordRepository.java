package kith.account;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static software.amazon.awssdk.enhanced.dynamodb.mapper.StaticAttributeTags.primaryPartitionKey;

import com.google.common.collect.Maps;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import kith.account.identifier.Identifier;
import kith.platform.dynamodb.Attribute;
import kith.platform.dynamodb.DynamoDbStore;
import kith.platform.dynamodb.EntitySchema;
import kith.platform.dynamodb.EntityStore;
import kith.platform.dynamodb.Key;
import kith.platform.dynamodb.Table;
import kith.platform.dynamodb.TransactionWrite;
import kith.platform.id.UserId;

/** Reads the ImportedUsers table, and builds the writes that are committed together with an account. */
public final class ImportRecordRepository {
    private static final Attribute<String> IDENTIFIER_DIGEST = Attribute.ofString("id");
    private static final Attribute<UserId> USER_ID = Attribute.ofUserId("userId");
    private static final Attribute<String> ADDRESS_DIGEST = Attribute.ofString("addressDigest");
    private static final EntitySchema<ImportRecord> SCHEMA = EntitySchema.createBuilder(ImportRecord.class)
            .addAttribute(IDENTIFIER_DIGEST, ImportRecord::identifierDigest, primaryPartitionKey())
            .addAttribute(USER_ID, ImportRecord::userId)
            .addAttribute(ADDRESS_DIGEST, ImportRecord::addressDigest)
            .build(values -> new ImportRecord(
                    values.get(IDENTIFIER_DIGEST), values.get(USER_ID), values.getOrNull(ADDRESS_DIGEST)));

    private final EntityStore<ImportRecord> store;

    public ImportRecordRepository(DynamoDbStore dynamoDbStore) {
        store = new EntityStore<>(dynamoDbStore, SCHEMA);
    }

    static TransactionWrite buildPutWrite(ImportRecord record) {
        return SCHEMA.buildPutWrite(Table.IMPORTED_USERS, record);
    }

    /** The result omits the identifiers that have no record. */
    Map<Identifier, ImportRecord> findRecords(Collection<Identifier> identifiers) {
        Map<Key, Identifier> identifiersByKey = Maps.uniqueIndex(
                Set.copyOf(identifiers),
                identifier -> Table.IMPORTED_USERS.buildKey(ImportRecord.computeDigest(identifier)));
        return store.findEntities(identifiersByKey.keySet()).entrySet().stream()
                .collect(toMap(entry -> requireNonNull(identifiersByKey.get(entry.getKey())), Map.Entry::getValue));
    }
}
