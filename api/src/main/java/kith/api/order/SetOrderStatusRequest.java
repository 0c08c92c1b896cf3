package kith.api.order;

import kith.api.http.RequestReader;
import kith.order.OrderStatus;
import kith.platform.id.OwnerScopedId;
import kith.platform.validation.FieldReader;

/** A status transition. */
record SetOrderStatusRequest(OwnerScopedId id, OrderStatus status) {
    static SetOrderStatusRequest parse(RequestReader reader) {
        OwnerScopedId id = reader.parseOwnerScopedId("order");
        FieldReader body = reader.readBody();
        var status = body.readRequired("status", OrderStatus.PARSER);
        body.throwIfInvalid();
        return new SetOrderStatusRequest(id, status.get());
    }
}
