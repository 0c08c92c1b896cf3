package kith.auth.verification;

import static java.util.Objects.requireNonNull;
import static software.amazon.awssdk.enhanced.dynamodb.mapper.StaticAttributeTags.primaryPartitionKey;

import com.google.common.collect.Lists;
import java.time.Instant;
import java.util.List;
import kith.platform.dynamodb.Attribute;
import kith.platform.dynamodb.DynamoDbStore;
import kith.platform.dynamodb.EntitySchema;
import kith.platform.dynamodb.EntityStore;
import kith.platform.dynamodb.Expression;
import kith.platform.dynamodb.Table;
import kith.platform.dynamodb.TransactionWrite;

/** Reads and writes the Codes table. Besides its code, an item has one failure counter per client scope. */
public final class VerificationCodeRepository {
    /** A code, and the number of failed attempts in one client scope. */
    record AttemptedCode(VerificationCode code, long failureCount) {}

    private static final Attribute<String> ID = Attribute.ofString("id");
    private static final Attribute<String> SALT = Attribute.ofString("salt");
    private static final Attribute<String> DIGEST = Attribute.ofString("digest");
    private static final Attribute<String> ACCOUNT_BINDING = Attribute.ofString("boundTo");
    private static final EntitySchema<VerificationCode> SCHEMA = EntitySchema.createBuilder(VerificationCode.class)
            .addAttribute(ID, VerificationCode::id, primaryPartitionKey())
            .addAttribute(SALT, VerificationCode::salt)
            .addAttribute(DIGEST, VerificationCode::digest)
            .addAttribute(ACCOUNT_BINDING, VerificationCode::accountBinding)
            .addAttribute(Attribute.TTL, VerificationCode::expiresAt)
            .build(values -> new VerificationCode(
                    values.get(ID),
                    values.getOrNull(SALT),
                    values.getOrNull(DIGEST),
                    values.getOrNull(ACCOUNT_BINDING),
                    values.get(Attribute.TTL)));

    private final DynamoDbStore dynamoDbStore;
    private final EntityStore<VerificationCode> store;

    public VerificationCodeRepository(DynamoDbStore dynamoDbStore) {
        this.dynamoDbStore = dynamoDbStore;
        store = new EntityStore<>(dynamoDbStore, SCHEMA);
    }

    static TransactionWrite buildDeleteWrite(VerificationCode code) {
        return TransactionWrite.createDelete(Table.CODES.buildKey(code.id()));
    }

    /** The write fails if {@code code} has been consumed or replaced. */
    static TransactionWrite buildConsumeWrite(VerificationCode code) {
        return buildDeleteWrite(code).addCondition(Expression.of("#salt = ?", requireNonNull(code.salt())));
    }

    List<AttemptedCode> findCodes(List<String> ids, String clientScope) {
        Attribute<Long> failureCount = createFailureCountAttribute(clientScope);
        return dynamoDbStore.getItems(ids.stream().map(Table.CODES::buildKey).toList()).values().stream()
                .map(item -> new AttemptedCode(SCHEMA.parseItem(item), failureCount.readValue(item)))
                .toList();
    }

    /** Replaces any earlier code with the same id, and resets its failure counters. */
    void saveCode(VerificationCode code) {
        store.putEntity(Table.CODES, code);
    }

    /**
     * Counts a failed attempt for each of {@code ids}. An id without a code gets an expired placeholder, so the
     * transaction does not reveal whether a code exists.
     *
     * @param additionalWrite committed in the same transaction
     */
    void recordFailure(List<String> ids, String clientScope, Instant now, TransactionWrite additionalWrite) {
        Expression update = Expression.of(
                "SET #ttl = if_not_exists(#ttl, ?) ADD #"
                        + createFailureCountAttribute(clientScope).name() + " ?",
                Attribute.TTL.encodeValue(now.minus(VerificationCode.TTL)),
                1);
        List<TransactionWrite> writes = Lists.newArrayList(additionalWrite);
        ids.forEach(id -> writes.add(TransactionWrite.createUpdate(Table.CODES.buildKey(id), update)));
        store.writeTransaction(writes);
    }

    private static Attribute<Long> createFailureCountAttribute(String clientScope) {
        return Attribute.ofLong("tries" + clientScope);
    }
}
