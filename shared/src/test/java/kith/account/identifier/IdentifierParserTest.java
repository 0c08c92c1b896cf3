package kith.account.identifier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Locale;
import kith.account.identifier.Identifier.Kind;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.node.StringNode;

class IdentifierParserTest {
    private final Locale originalLocale = Locale.getDefault();
    private final IdentifierParser identifierParser = new IdentifierParser("CN");

    /** Turkish lower-cases I to a dotless ı. */
    @BeforeEach
    void setTurkishLocale() {
        Locale.setDefault(Locale.forLanguageTag("tr-TR"));
    }

    @AfterEach
    void restoreLocale() {
        Locale.setDefault(originalLocale);
    }

    @ParameterizedTest
    @CsvSource({
        "USERNAME,Alice,alice",
        "USERNAME,ALICE,alice",
        "USERNAME,Ａlice,alice",
        "USERNAME,' Alice　',alice",
        "USERNAME,测试12345,测试12345",
        "USERNAME,张三abc,张三abc",
        "USERNAME,नमस्ते,नमस्ते",
        "USERNAME,Иван_1,иван_1",
        "EMAIL,IVAN.K+Tag@Example.COM,ivan.k+tag@example.com",
        "EMAIL,a@bücher.example,a@xn--bcher-kva.example",
        "EMAIL,a@xn--bcher-kva.example,a@xn--bcher-kva.example",
        "PHONE,+86 138-0013-8000,+8613800138000",
        "PHONE,008613800138000,+8613800138000",
        "PHONE,13800138000,+8613800138000",
        "EXTERNAL_ID,' Auth0|X ',Auth0|X"
    })
    void parseNormalizesIdentifier(Kind kind, String input, String expected) {
        assertThat(identifierParser
                        .createFieldParser(kind)
                        .parseValue(StringNode.valueOf(input))
                        .value())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "USERNAME,a,2 to 32",
        "USERNAME,abcdefghijklmnopqrstuvwxyz0123456,2 to 32",
        "USERNAME,12345,one letter",
        "USERNAME,p\u0430ypal,mix",
        "USERNAME,\u03b1lice,mix",
        "USERNAME,ali\u200bce,invisible",
        "USERNAME,ab\u3164,invisible",
        "USERNAME,a b,only letters",
        "USERNAME,a@b,only letters",
        "USERNAME,ab™,only letters",
        "EMAIL,no-at-sign,email address",
        "EMAIL,a..b@example.com,email address",
        "EMAIL,a@localhost,domain",
        "EMAIL,a@exa mple.com,domain",
        "PHONE,12,phone number",
        "PHONE,1-800-FLOWERS,phone number"
    })
    void parseRejectsInvalidIdentifier(Kind kind, String input, String expectedMessage) {
        assertThatThrownBy(() -> identifierParser.createFieldParser(kind).parseValue(StringNode.valueOf(input)))
                .hasMessageContaining(expectedMessage);
    }

    @Test
    void parsePreservesUsernameDisplayName() {
        assertThat(IdentifierParser.USERNAME
                        .parseValue(StringNode.valueOf(" ALICE "))
                        .displayName())
                .isEqualTo("ALICE");
    }

    @Test
    void parseLoginRequiresCountryCodeWithoutDefaultRegion() {
        assertThatThrownBy(() ->
                        new IdentifierParser(null).createLoginParser().parseValue(StringNode.valueOf("13800138000")))
                .hasMessageContaining("country code");
    }

    @ParameterizedTest
    @CsvSource({"a@example.com,EMAIL", "1380013800x,USERNAME", "测试,USERNAME", "138 0013 8000,PHONE"})
    void parseLoginDetectsIdentifierKind(String login, Kind expectedKind) {
        assertThat(identifierParser
                        .createLoginParser()
                        .parseValue(StringNode.valueOf(login))
                        .orElseThrow()
                        .kind())
                .isEqualTo(expectedKind);
    }
}
