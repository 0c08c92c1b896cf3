package kith.api.order;

import kith.api.http.RequestReader;
import kith.order.OrderTerms;
import org.jspecify.annotations.Nullable;

/** A new order. */
record CreateOrderRequest(OrderTerms terms, @Nullable String idempotencyKey) {
    static CreateOrderRequest parse(RequestReader reader) {

        return new CreateOrderRequest(OrderTerms.parse(reader.readBody()), reader.getIdempotencyKey());
    }
}
