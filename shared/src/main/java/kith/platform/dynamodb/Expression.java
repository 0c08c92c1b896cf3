package kith.platform.dynamodb;

import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * A DynamoDB expression with {@code #name} for attributes and {@code ?} for values, as in {@code of("#version = ?",
 * 3)}. {@code text} is always a constant; {@code values} are bound as parameters.
 */
public record Expression(String text, List<Object> values) {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\?|#\\w+");

    public static Expression of(String text, Object... values) {
        return new Expression(text, List.of(values));
    }

    /** The condition is true if the numeric attribute equals {@code value}. An absent attribute equals zero. */
    public static Expression buildEqualsCondition(Attribute<Long> attribute, long value) {
        String equalsClause = "#" + attribute.name() + " = ?";
        return of(
                value == 0 ? "attribute_not_exists(#" + attribute.name() + ") OR " + equalsClause : equalsClause,
                value);
    }

    /** Collects the attribute names and values of one request. DynamoDB rejects unused entries and empty maps. */
    static final class Bindings {
        private final Map<String, String> attributeNames = new HashMap<>();
        private final Map<String, AttributeValue> attributeValues = new HashMap<>();

        @Nullable
        String bindExpression(@Nullable Expression expression) {
            if (expression == null) {
                return null;
            }
            Iterator<Object> valueIterator = expression.values().iterator();
            return PLACEHOLDER.matcher(expression.text()).replaceAll(match -> {
                String placeholder = match.group();
                if (placeholder.startsWith("#")) {
                    attributeNames.put(placeholder, placeholder.substring(1));
                    return placeholder;
                }
                String valueName = ":v" + attributeValues.size();
                attributeValues.put(valueName, AttributeConverters.encodeValue(valueIterator.next()));
                return valueName;
            });
        }

        @Nullable
        Map<String, String> getAttributeNames() {
            return attributeNames.isEmpty() ? null : attributeNames;
        }

        @Nullable
        Map<String, AttributeValue> getAttributeValues() {
            return attributeValues.isEmpty() ? null : attributeValues;
        }
    }
}
