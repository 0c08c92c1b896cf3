package kith.platform.dynamodb;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The table and primary key of one item. */
public record Key(
        Table table, String partitionValue, @Nullable String sortValue) {
    /** Returns a new item that contains only the key attributes. */
    public Item toItem() {
        Item item = new Item(Map.of()).withAttribute(table.getPartitionKeyName(), partitionValue);
        return table.getSortKeyName() == null
                ? item
                : item.withAttribute(table.getSortKeyName(), requireNonNull(sortValue));
    }

    @Override
    public String toString() {
        return table.getLogicalName() + "/" + partitionValue + (sortValue == null ? "" : "/" + sortValue);
    }
}
