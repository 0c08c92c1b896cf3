package kith.order;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kith.platform.audit.Discrepancy;
import kith.platform.audit.ReconcileMode;
import kith.platform.dynamodb.Key;
import kith.platform.dynamodb.Retries;
import kith.platform.id.OwnerScopedId;

/** Reconciles the Sales table with the Orders table. */
public final class SaleReconciler {
    private final OrderRepository orderRepository;

    public SaleReconciler(OrderRepository orderRepository) {
        this.orderRepository = orderRepository;
    }

    /** Reconciles {@code scannedItems}, which come from the table of {@code role}. */
    List<Discrepancy> reconcileSales(OrderRole role, List<OrderItem> scannedItems, ReconcileMode mode) {
        OrderRole mirrorRole = role == OrderRole.BUYER ? OrderRole.SELLER : OrderRole.BUYER;
        Map<Key, Order> mirrorOrders =
                orderRepository.findStoredOrders(Lists.transform(scannedItems, OrderItem::order), mirrorRole);
        List<Discrepancy> discrepancies = new ArrayList<>();
        for (OrderItem item : scannedItems) {
            Order order = item.order();
            Key saleKey = role == OrderRole.SELLER ? item.buildKey(role) : order.buildKey(OrderRole.SELLER);
            if (!order.equals(mirrorOrders.get(order.buildKey(mirrorRole)))
                    || !saleKey.equals(order.buildKey(OrderRole.SELLER))) {
                Retries.retryOnConflict(() -> reconcileSale(order.id(), saleKey, mode))
                        .ifPresent(discrepancies::add);
            }
        }
        return discrepancies;
    }

    private Optional<Discrepancy> reconcileSale(OwnerScopedId id, Key saleKey, ReconcileMode mode) {
        Optional<Order> sourceOrder = orderRepository.findOrder(id);
        Optional<Order> expectedSale =
                sourceOrder.filter(order -> order.buildKey(OrderRole.SELLER).equals(saleKey));
        Optional<Order> storedSale = orderRepository.findSale(saleKey);
        if (expectedSale.equals(storedSale)) {
            return Optional.empty();
        }
        orderRepository.repairSale(
                id, sourceOrder.map(Order::version).orElse(0L), saleKey, expectedSale.orElse(null), mode);
        return Optional.of(Discrepancy.of(
                "sale", saleKey, expectedSale.isPresent(), storedSale.isPresent(), mode.isRepairEnabled()));
    }
}
