package kith.platform.dynamodb;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.enhanced.dynamodb.TableSchema;
import software.amazon.awssdk.enhanced.dynamodb.mapper.StaticAttributeTag;
import software.amazon.awssdk.enhanced.dynamodb.mapper.StaticImmutableTableSchema;
import software.amazon.awssdk.enhanced.dynamodb.mapper.WrappedTableSchema;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * A static Enhanced Client schema for an immutable entity, which needs neither a builder class nor introspection. Null
 * is stored by omitting the attribute, and an item in a newer stored format is rejected.
 */
public final class EntitySchema<T> extends WrappedTableSchema<T, TableSchema<T>> {
    /** Returns the value of one attribute of an entity, or null to omit the attribute. */
    public interface AttributeGetter<T, V> {
        @Nullable
        V getValue(T entity);
    }

    /** Creates an entity from its attributes. Returns null if the item represents none, as a tombstone does. */
    public interface EntityFactory<T> {
        @Nullable
        T createEntity(Values values);
    }

    /** The decoded attributes of one item. */
    public static final class Values {
        private final Map<String, Object> valuesByName = new HashMap<>();

        /** Returns the default value of {@code attribute} if it is absent, or throws if it has no default. */
        public <V> V get(Attribute<V> attribute) {
            V value = getOrNull(attribute);
            return value == null ? attribute.requireDefaultValue() : value;
        }

        @SuppressWarnings("unchecked") // The converter of the attribute produced the value.
        public <V> @Nullable V getOrNull(Attribute<V> attribute) {
            return (V) valuesByName.get(attribute.name());
        }
    }

    public static final class Builder<T> {
        private final StaticImmutableTableSchema.Builder<T, Values> delegate;

        private Builder(Class<T> entityType) {
            delegate = StaticImmutableTableSchema.builder(entityType, Values.class);
        }

        @CanIgnoreReturnValue
        public <V> Builder<T> addAttribute(
                Attribute<V> attribute, AttributeGetter<T, V> getter, StaticAttributeTag... tags) {
            delegate.addAttribute(
                    attribute.converter().type(),
                    mapping -> mapping.name(attribute.name())
                            .attributeConverter(attribute.converter())
                            .getter(getter::getValue)
                            .setter((values, value) -> values.valuesByName.put(attribute.name(), value))
                            .tags(tags));
            return this;
        }

        public EntitySchema<T> build(EntityFactory<T> factory) {
            return new EntitySchema<>(
                    delegate.newItemBuilder(Values::new, factory::createEntity).build());
        }
    }

    private EntitySchema(TableSchema<T> delegate) {
        super(delegate);
    }

    public static <T> Builder<T> createBuilder(Class<T> entityType) {
        return new Builder<>(entityType);
    }

    public Item buildItem(T entity) {
        return new Item(itemToMap(entity, true));
    }

    /** Returns empty if {@code item} is null or represents no entity. */
    public Optional<T> findEntity(@Nullable Item item) {
        return item == null ? Optional.empty() : Optional.ofNullable(mapToItem(item.attributes()));
    }

    public T parseItem(Item item) {
        return findEntity(item).orElseThrow();
    }

    public TransactionWrite buildPutWrite(Table table, T entity) {
        return TransactionWrite.createPut(table, buildItem(entity));
    }

    @Override
    public @Nullable T mapToItem(Map<String, AttributeValue> attributes) {
        return mapToItem(attributes, false);
    }

    @Override
    public @Nullable T mapToItem(Map<String, AttributeValue> attributes, boolean preserveEmptyObject) {
        Item.requireSupportedFormat(attributes);
        return super.mapToItem(attributes, preserveEmptyObject);
    }
}
