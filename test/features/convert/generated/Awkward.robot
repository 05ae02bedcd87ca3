*** Settings ***
Library    Browser    timeout=20s    retry_assertions_for=20s

*** Variables ***
${APP_URL}    http://app.test/

*** Test Cases ***
it's "so" \\ \\n `x` [row 1]
    Scenario It SSo NX    it's "so" \\ \\n `x`

\${HOME} \@{a} \%{PATH} $x \\(y) #{z} [row 1]
    Scenario HOMEAPATHXYZ    \${HOME} \@{a} \%{PATH} $x \\(y) #{z}

${SPACE}two \ spaces,\ta tab\u00a0 \ [row 1]
    Scenario Two Spaces ATab    ${SPACE}two \ spaces,\ta tab\u00a0${SPACE}

one\ntwo\u2028*/ // # end [row 1]
    Scenario One Two End    one\ntwo\u2028*/ // # end

緑茶 чай شاي 🍵 [row 1]
    Scenario 緑茶Чайشاي    緑茶 чай شاي 🍵

\# a=b ... [row 1]
    Scenario AB    \# a=b ...

*** Keywords ***
Do Enter
    [Arguments]    ${param_thex20text}
    Fill Text    css=[data-testid="note"] >> visible=true    [${param_thex20text}]

Scenario It SSo NX
    [Arguments]    ${row_cell}
    Open The App    viewport={"width": 1280, "height": 720}    locale=en-US    timezoneId=UTC    colorScheme=light
    # it's "so" \ \n `x`
    Fill Text    css=[data-testid="note"] >> visible=true    it's "so" \\ \\n `x`
    Get Property    css=[data-testid="note"] >> visible=true    value    ==    ${row_cell}
    Do Enter    it's "so" \\ \\n `x`
    Click    internal:text="it's \\"so\\" \\\\ \\\\n `x`"s >> internal:or="css=[aria-label=\\"it's \\\\\\"so\\\\\\" \\\\\\\\ \\\\\\\\n `x`\\"]" >> visible=true

Scenario HOMEAPATHXYZ
    [Arguments]    ${row_cell}
    Open The App    viewport={"width": 1280, "height": 720}    locale=en-US    timezoneId=UTC    colorScheme=light
    # $${HOME} @{a} %{PATH} $x \(y) #{z}
    Fill Text    css=[data-testid="note"] >> visible=true    \${HOME} \@{a} \%{PATH} $x \\(y) #{z}
    Get Property    css=[data-testid="note"] >> visible=true    value    ==    ${row_cell}
    Do Enter    \${HOME} \@{a} \%{PATH} $x \\(y) #{z}
    Click    internal:text="\${HOME} \@{a} \%{PATH} $x \\\\(y) #{z}"s >> internal:or="css=[aria-label=\\"\${HOME} \@{a} \%{PATH} $x \\\\\\\\(y) #{z}\\"]" >> visible=true

Scenario Two Spaces ATab
    [Arguments]    ${row_cell}
    Open The App    viewport={"width": 1280, "height": 720}    locale=en-US    timezoneId=UTC    colorScheme=light
    #  two  spaces,
    # a tab  
    Fill Text    css=[data-testid="note"] >> visible=true    ${SPACE}two \ spaces,\ta tab\u00a0${SPACE}
    Get Property    css=[data-testid="note"] >> visible=true    value    ==    ${row_cell}
    Do Enter    ${SPACE}two \ spaces,\ta tab\u00a0${SPACE}
    Click    internal:text="two spaces, a tab"s >> internal:or="css=[aria-label=\\"two spaces, a tab\\"]" >> visible=true

Scenario One Two End
    [Arguments]    ${row_cell}
    Open The App    viewport={"width": 1280, "height": 720}    locale=en-US    timezoneId=UTC    colorScheme=light
    # one
    # two
    # */ // # end
    Fill Text    css=[data-testid="note"] >> visible=true    one\ntwo\u2028*/ // # end
    Get Property    css=[data-testid="note"] >> visible=true    value    ==    ${row_cell}
    Do Enter    one\ntwo\u2028*/ // # end
    Click    internal:text="one two */ // # end"s >> internal:or="css=[aria-label=\\"one two */ // # end\\"]" >> visible=true

Scenario 緑茶Чайشاي
    [Arguments]    ${row_cell}
    Open The App    viewport={"width": 1280, "height": 720}    locale=en-US    timezoneId=UTC    colorScheme=light
    # 緑茶 чай شاي 🍵
    Fill Text    css=[data-testid="note"] >> visible=true    緑茶 чай شاي 🍵
    Get Property    css=[data-testid="note"] >> visible=true    value    ==    ${row_cell}
    Do Enter    緑茶 чай شاي 🍵
    Click    internal:text="緑茶 чай شاي 🍵"s >> internal:or="css=[aria-label=\\"緑茶 чай شاي 🍵\\"]" >> visible=true

Scenario AB
    [Arguments]    ${row_cell}
    Open The App    viewport={"width": 1280, "height": 720}    locale=en-US    timezoneId=UTC    colorScheme=light
    # # a=b ...
    Fill Text    css=[data-testid="note"] >> visible=true    \# a=b ...
    Get Property    css=[data-testid="note"] >> visible=true    value    ==    ${row_cell}
    Do Enter    \# a=b ...
    Click    internal:text="# a=b ..."s >> internal:or="css=[aria-label=\\"# a=b ...\\"]" >> visible=true

Open The App
    [Arguments]    &{context}
    New Context    baseURL=${APP_URL}    reducedMotion=reduce    &{context}
    Set Assertion Formatters    {"Get Text": ["normalize spaces", "strip", "apply to expected"]}
    New Page    ${APP_URL}
