*** Settings ***
Library    Browser
Library    ReinsKeywords.py
Test Setup    Prepare The App
Test Teardown    Close The App
Test Timeout    600s

*** Variables ***
${APP_URL}    http://app.test/
&{APP}    url=${APP_URL}    source=a.yaml    secrets[0]=PATH    timeout=${20}

*** Test Cases ***
it's "so" \\ \\n `x` [row 1]
    Use Row    cell=it's "so" \\ \\n `x`
    Scenario It SSo NX

\${HOME} \@{a} \%{PATH} $x \\(y) #{z} [row 1]
    Use Row    cell=\${HOME} \@{a} \%{PATH} $x \\(y) #{z}
    Scenario HOMEAPATHXYZ

${SPACE}two \ spaces,\ta tab\u00a0 \ [row 1]
    Use Row    cell=${SPACE}two \ spaces,\ta tab\u00a0${SPACE}
    Scenario Two Spaces ATab

one\ntwo\u2028*/ // # end [row 1]
    Use Row    cell=one\ntwo\u2028*/ // # end
    Scenario One Two End

緑茶 чай شاي 🍵 [row 1]
    Use Row    cell=緑茶 чай شاي 🍵
    Scenario 緑茶Чайشاي

\# a\=b ... [row 1]
    Use Row    cell=# a=b ...
    Scenario AB

*** Keywords ***
Do Enter
    [Arguments]    ${param_thex20text}
    Fill    into.id=note    text=[${param_thex20text}]

Scenario It SSo NX
    Open The App
    # it's "so" \ \n `x`
    Fill    into.id=note    text=it's "so" \\ \\n `x`
    Assert    value.sel.id=note    value.equals=${row}[cell]
    Do Enter    it's "so" \\ \\n `x`
    Tap On    label=it's "so" \\ \\n `x`

Scenario HOMEAPATHXYZ
    Open The App
    # $${HOME} @{a} %{PATH} $x \(y) #{z}
    Fill    into.id=note    text=\${HOME} \@{a} \%{PATH} $x \\(y) #{z}
    Assert    value.sel.id=note    value.equals=${row}[cell]
    Do Enter    \${HOME} \@{a} \%{PATH} $x \\(y) #{z}
    Tap On    label=\${HOME} \@{a} \%{PATH} $x \\(y) #{z}

Scenario Two Spaces ATab
    Open The App
    #  two  spaces,
    # a tab  
    Fill    into.id=note    text=${SPACE}two \ spaces,\ta tab\u00a0${SPACE}
    Assert    value.sel.id=note    value.equals=${row}[cell]
    Do Enter    ${SPACE}two \ spaces,\ta tab\u00a0${SPACE}
    Tap On    label=two spaces, a tab

Scenario One Two End
    Open The App
    # one
    # two
    # */ // # end
    Fill    into.id=note    text=one\ntwo\u2028*/ // # end
    Assert    value.sel.id=note    value.equals=${row}[cell]
    Do Enter    one\ntwo\u2028*/ // # end
    Tap On    label=one two */ // # end

Scenario 緑茶Чайشاي
    Open The App
    # 緑茶 чай شاي 🍵
    Fill    into.id=note    text=緑茶 чай شاي 🍵
    Assert    value.sel.id=note    value.equals=${row}[cell]
    Do Enter    緑茶 чай شاي 🍵
    Tap On    label=緑茶 чай شاي 🍵

Scenario AB
    Open The App
    # # a=b ...
    Fill    into.id=note    text=# a=b ...
    Assert    value.sel.id=note    value.equals=${row}[cell]
    Do Enter    \# a\=b ...
    Tap On    label=# a=b ...
