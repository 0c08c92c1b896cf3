package kith.account;

import static software.amazon.awssdk.enhanced.dynamodb.mapper.StaticAttributeTags.primaryPartitionKey;
import static software.amazon.awssdk.enhanced.dynamodb.mapper.StaticAttributeTags.primarySortKey;

import java.util.stream.Stream;
import kith.platform.dynamodb.Attribute;
import kith.platform.dynamodb.DynamoDbStore;
import kith.platform.dynamodb.EntitySchema;
import kith.platform.dynamodb.EntityStore;
import kith.platform.dynamodb.Table;
import kith.platform.id.UserId;

/**
 * Reads the ids that a user blocks, which are part of the cached profile. The graph feature writes the Blocks table,
 * and depends on this package.
 */
public final class BlockListRepository {
    private record Block(UserId userId, UserId blockedId) {}

    private static final Attribute<UserId> USER_ID = Attribute.ofUserId("userId");
    private static final Attribute<UserId> BLOCKED_ID = Attribute.ofUserId("otherId");
    private static final EntitySchema<Block> SCHEMA = EntitySchema.createBuilder(Block.class)
            .addAttribute(USER_ID, Block::userId, primaryPartitionKey())
            .addAttribute(BLOCKED_ID, Block::blockedId, primarySortKey())
            .build(values -> new Block(values.get(USER_ID), values.get(BLOCKED_ID)));

    private final EntityStore<Block> store;

    public BlockListRepository(DynamoDbStore dynamoDbStore) {
        store = new EntityStore<>(dynamoDbStore, SCHEMA);
    }

    Stream<UserId> queryBlockedIds(UserId userId) {
        return store.queryPartition(Table.BLOCKS, userId).map(Block::blockedId);
    }
}
