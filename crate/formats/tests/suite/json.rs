use formats::input::json::{Ending, Nesting, Token, Tokenizer};

/// The tokens as text, the first skipped line and the ending; the same at every chunk size.
fn read(text: &str) -> (String, Option<u64>, Ending) {
    let in_chunks = |size: usize| {
        let (mut tokenizer, mut tokens) = (Tokenizer::default(), Vec::new());
        for chunk in text.as_bytes().chunks(size) {
            let take = |token: Token, place: Nesting| {
                let lossy = String::from_utf8_lossy;
                let shown = match token {
                    Token::BeginObject => format!("{{{}", place.depth),
                    Token::EndObject => format!("{}}}", place.depth),
                    Token::BeginArray => "[".into(),
                    Token::EndArray => "]".into(),
                    Token::Key(key) => format!("{}@{}", lossy(key), place.line),
                    Token::Text(text) => format!("<{}>", lossy(text)),
                    Token::Number(digits) => lossy(digits).into(),
                    Token::Bool(value) => value.to_string(),
                    Token::Null => "null".into(),
                };
                tokens.push(shown);
                Ok(())
            };
            tokenizer.push(chunk, take).unwrap();
        }
        (tokens.join(" "), tokenizer.first_skipped_line(), tokenizer.finish())
    };
    let whole = in_chunks(usize::MAX);
    for size in 1..text.len() {
        assert_eq!(in_chunks(size), whole, "in chunks of {size}");
    }
    whole
}

#[test]
fn gives_every_kind_of_token_with_its_place() {
    let text =
        "{\"a\":[1,-2.5e+3,18446744073709551616,true,false,null,],\n\"a longer key\":{\"c\":\"\",},\"d\":{}}";
    let tokens =
        "{0 a@1 [ 1 -2.5e+3 18446744073709551616 true false null ] a longer key@2 {1 c@2 <> 1} d@2 {1 1} 0}";
    assert_eq!(read(text), (tokens.into(), None, Ending::Whole));
}

#[test]
fn undoes_escapes() {
    let text = r#"{"k":["\"\\\/\t","\u00e9\u0041\ud83d\ude00","\ud83dx","C:\src\\"]}"#;
    assert_eq!(read(text).0, "{0 k@1 [ <\"\\/\t> <éA😀> <\u{fffd}x> <C:\\src\\> ] 0}");
}

#[test]
fn counts_line_breaks_inside_strings() {
    assert_eq!(read("{\"a\":\"wrapped\nline\",\"b\":1}").0, "{0 a@1 <wrapped\nline> b@2 1 0}");
}

#[test]
fn passes_over_text_around_documents() {
    let text = "\n[me@host {x}]$ cat out\n{ \"a\":1}\nThanks! [\n{\"b\":2}]";
    assert_eq!(read(text), ("{0 a@3 1 0} [ {1 b@5 2 1} ]".into(), Some(2), Ending::Whole));
}

#[test]
fn holds_back_a_token_that_may_be_cut() {
    let cut = Ending::CutOff(Nesting { line: 2, depth: 2 });
    assert_eq!(read("{\"a\":[1,\n23"), ("{0 a@1 [ 1".into(), None, cut.clone()));
    assert_eq!(read("{\"a\":[1,\"x\ny"), ("{0 a@1 [ 1".into(), None, cut));
}

#[test]
fn stops_at_bad_syntax_and_says_where() {
    for (text, cause) in [
        ("{\"a\":\n1 2}", "a comma is missing"),
        ("{\"a\"\n1}", "a colon is missing"),
        ("{\"a\":\n1x}\n", "a value is missing or misspelt"),
        ("{\"a\":\n}\n", "a value is missing or misspelt"),
        ("{\"a\":1\n]", "the brackets do not match"),
        ("{\"a\":1,\n...}", "a key in quotes is missing"),
    ] {
        assert_eq!(read(text).2, Ending::Damaged(Nesting { line: 2, depth: 1 }, cause), "{text}");
    }
}

#[test]
fn refuses_endless_values_and_nesting() {
    for (start, filler, message) in
        [("{\"a\":\"", b'x', "longer than 32 MiB"), ("{\"a\":", b'1', "32 MiB"), ("{\"a\":", b'[', "nested")]
    {
        let (mut tokenizer, chunk) = (Tokenizer::default(), vec![filler; 1 << 20]);
        tokenizer.push(start.as_bytes(), |_, _| Ok(())).unwrap();
        let error = (0..40).find_map(|_| tokenizer.push(&chunk, |_, _| Ok(())).err()).unwrap();
        assert!(error.message.contains(message), "{error}");
    }
}
