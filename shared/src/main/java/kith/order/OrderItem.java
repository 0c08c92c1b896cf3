package kith.order;

import kith.platform.dynamodb.Key;
import kith.platform.id.UserId;

/** An item of the Orders or Sales table: {@code order}, stored in the partition of {@code userId}. */
record OrderItem(UserId userId, Order order) {
    static OrderItem of(Order order, OrderRole role) {
        return new OrderItem(role == OrderRole.BUYER ? order.buyerId() : order.sellerId(), order);
    }

    Key buildKey(OrderRole role) {
        return role.table.buildKey(userId, order.id().serial());
    }
}
