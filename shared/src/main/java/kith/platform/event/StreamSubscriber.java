package kith.platform.event;

import java.util.List;
import java.util.function.ToIntFunction;
import kith.platform.dynamodb.Table;

/**
 * Updates derived data after changes to one table.
 *
 * @param processor receives the records of {@code table}, possibly repeated or out of order, and returns the number of
 *     derived items that it wrote
 */
public record StreamSubscriber(Table table, ToIntFunction<List<StreamRecord>> processor) {}
