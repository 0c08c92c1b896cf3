package kith.platform.dynamodb;

import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.TransactWriteItem;

/** One action of a transaction. {@code exceptionSupplier} creates the exception to throw if {@code condition} fails. */
public record TransactionWrite(
        Key key, Action action, @Nullable Expression condition, Supplier<RuntimeException> exceptionSupplier) {
    /** The maximum number of writes in one transaction. */
    public static final int MAX_TRANSACTION_SIZE = 100;

    public sealed interface Action {}

    record Put(Item item) implements Action {}

    record Update(Expression updateExpression) implements Action {}

    record Delete() implements Action {}

    record ConditionCheck() implements Action {}

    private TransactionWrite(Key key, Action action) {
        this(key, action, null, WriteConflictException::new);
    }

    public static TransactionWrite createPut(Table table, Item item) {
        return new TransactionWrite(table.extractKey(item), new Put(item));
    }

    public static TransactionWrite createUpdate(Key key, Expression updateExpression) {
        return new TransactionWrite(key, new Update(updateExpression));
    }

    public static TransactionWrite createDelete(Key key) {
        return new TransactionWrite(key, new Delete());
    }

    /** Modifies nothing. The caller must add a condition. */
    public static TransactionWrite createConditionCheck(Key key) {
        return new TransactionWrite(key, new ConditionCheck());
    }

    /** A failed condition throws {@link WriteConflictException}, unless {@link #setFailureException} sets another exception. */
    public TransactionWrite addCondition(Expression conditionExpression) {
        return new TransactionWrite(key, action, conditionExpression, exceptionSupplier);
    }

    public TransactionWrite requireItemAbsent() {
        return addCondition(Expression.of("attribute_not_exists(#" + key.table().getPartitionKeyName() + ")"));
    }

    public TransactionWrite requireItemPresent() {
        return addCondition(Expression.of("attribute_exists(#" + key.table().getPartitionKeyName() + ")"));
    }

    public TransactionWrite setFailureException(Supplier<RuntimeException> newExceptionSupplier) {
        return new TransactionWrite(key, action, condition, newExceptionSupplier);
    }

    TransactWriteItem toRequest(String tableName) {
        var bindings = new Expression.Bindings();
        String conditionExpression = bindings.bindExpression(condition);
        Map<String, AttributeValue> keyAttributes = key.toItem().attributes();
        var request = TransactWriteItem.builder();
        switch (action) {
            case Put(Item item) ->
                request.put(put -> put.tableName(tableName)
                        .item(item.attributes())
                        .conditionExpression(conditionExpression)
                        .expressionAttributeNames(bindings.getAttributeNames())
                        .expressionAttributeValues(bindings.getAttributeValues()));
            case Update(Expression updateExpression) ->
                request.update(update -> update.tableName(tableName)
                        .key(keyAttributes)
                        .updateExpression(bindings.bindExpression(updateExpression))
                        .conditionExpression(conditionExpression)
                        .expressionAttributeNames(bindings.getAttributeNames())
                        .expressionAttributeValues(bindings.getAttributeValues()));
            case Delete _ ->
                request.delete(delete -> delete.tableName(tableName)
                        .key(keyAttributes)
                        .conditionExpression(conditionExpression)
                        .expressionAttributeNames(bindings.getAttributeNames())
                        .expressionAttributeValues(bindings.getAttributeValues()));
            case ConditionCheck _ ->
                request.conditionCheck(check -> check.tableName(tableName)
                        .key(keyAttributes)
                        .conditionExpression(conditionExpression)
                        .expressionAttributeNames(bindings.getAttributeNames())
                        .expressionAttributeValues(bindings.getAttributeValues()));
        }
        return request.build();
    }
}
