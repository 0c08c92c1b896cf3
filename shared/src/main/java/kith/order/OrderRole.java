package kith.order;

import kith.platform.dynamodb.Table;
import kith.platform.validation.ApiEnum;

/** A user's role in an order. Each role has its own table, so listing a user's orders takes one query. */
public enum OrderRole implements ApiEnum {
    BUYER("buyer", Table.ORDERS),
    SELLER("seller", Table.SALES);

    private final String apiName;
    final Table table;

    OrderRole(String apiName, Table table) {
        this.apiName = apiName;
        this.table = table;
    }

    @Override
    public String getApiName() {
        return apiName;
    }
}
