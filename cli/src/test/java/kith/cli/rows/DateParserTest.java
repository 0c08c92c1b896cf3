package kith.cli.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import kith.cli.api.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DateParserTest {
    private final DateParser dateParser = new DateParser(null);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2024-01-31T09:30:00.5Z      | 2024-01-31T09:30:00.500Z
            2024-01-31 15:00:00+0530    | 2024-01-31T09:30:00Z
            2024-01-31 04:30:00-05      | 2024-01-31T09:30:00Z
            2024/1/31 9:30              | 2024-01-31T09:30:00Z
            31.01.2024 09:30:00 UTC     | 2024-01-31T09:30:00Z
            1/31/2024 9:30 PM           | 2024-01-31T21:30:00Z
            02/02/2024                  | 2024-02-02T00:00:00Z
            31 January 2024             | 2024-01-31T00:00:00Z
            5 May 2024                  | 2024-05-05T00:00:00Z
            31-Oct-2024T09:30:00Z       | 2024-10-31T09:30:00Z
            Jan 31, 2024                | 2024-01-31T00:00:00Z
            2024年1月31日                | 2024-01-31T00:00:00Z
            20240131                    | 2024-01-31T00:00:00Z
            1706693400.25               | 2024-01-31T09:30:00.250Z
            1706693400000               | 2024-01-31T09:30:00Z
            """)
    void readTimestampParsesSupportedFormats(String input, String expectedTimestamp) {
        assertThat(dateParser.readTimestamp(createRow(input), "at")).contains(expectedTimestamp);
    }

    @ParameterizedTest
    @ValueSource(strings = {"2024-02-30", "30 Feb 2024", "45322", "01/02/24", "2024-01-31 09:30 EST", "soon"})
    void readTimestampRejectsInvalidInput(String input) {
        assertThatThrownBy(() -> dateParser.readTimestamp(createRow(input), "at"))
                .hasMessageContaining("is not a date");
    }

    @Test
    void readDateEnforcesConfiguredDateOrder() {
        var monthFirstParser = new DateParser(DateParser.DateOrder.MDY);
        assertThat(monthFirstParser.readDate(createRow("01/02/2024"), "at")).contains("2024-01-02");
        assertThatThrownBy(() -> monthFirstParser.readDate(createRow("31/01/2024"), "at"))
                .isInstanceOf(InvalidRowException.class);
    }

    @Test
    void readDateIgnoresOffset() {
        assertThat(dateParser.readDate(createRow("1990-01-31T00:00:00+08:00"), "at"))
                .contains("1990-01-31");
    }

    private static Row createRow(String value) {
        return new Row(Json.createObject().put("at", value));
    }
}
