# German. Model-translated, and not validated: have a native speaker read it before a participant does. The questionnaires
# are not their instruments' published translations. en.ftl explains the messages.

## The language itself.

language-source = model-translated into German, and not validated
language-voice = de_DE-thorsten-medium
language-decimal-mark = ,
language-keyboard = 1234567890ß⌫⌫ qwertzuiopü-' asdfghjklöä⇧⇧ yxcv␣␣␣bnm,.?
language-for-models = Write in German, and address people as „Sie“. Leave keys and fixed values of JSON as they are.
language-words-for-voice = stimme audio tonaufnahme tonaufzeichnung sprachaufnahme sprachaufzeichnung mikrofon

## Forms. Each name has these, unless it gives its own. A message asks for one as { $item-acc }.

form-nom = { $gender ->
        [masculine] der
        [feminine] die
        [plural] die
       *[neuter] das
    } { $name }
form-acc = { $gender ->
        [masculine] den
        [feminine] die
        [plural] die
       *[neuter] das
    } { $name }
form-dat = { $gender ->
        [masculine] dem
        [feminine] der
        [plural] den
       *[neuter] dem
    } { $name }
form-a = { $gender ->
        [masculine] einen
        [feminine] eine
        [plural] einige
       *[neuter] ein
    } { $name }
form-a-free = { $gender ->
        [masculine] einen freien
        [feminine] eine freie
        [plural] freie
       *[neuter] ein freies
    } { $name }
form-to = { $gender ->
        [masculine] zum
        [feminine] zur
        [plural] zu den
       *[neuter] zum
    } { $name }
form-is = { $gender ->
        [masculine] ist
        [feminine] ist
        [plural] sind
       *[neuter] ist
    }
form-into = in { form-acc }
form-from = aus { form-dat }

## The pages around the trials. Every study needs these.

session-welcome = Willkommen
session-instructions = Anleitung
session-next = Weiter
session-back = Zurück
session-start = Starten
session-begin = Beginnen
session-continue = Fortfahren
session-done = Fertig
session-page = Seite { $page } von { $pages }
session-part = Teil { $part } von { $parts }
session-trial = Durchgang { $trial } von { $trials }
session-terms = Bevor Sie beginnen
session-consent = Ihre Einwilligung
session-consent-question = Willigen Sie ein, zu den eben gelesenen Bedingungen teilzunehmen?
session-consent-question-voice = Willigen Sie zu den eben gelesenen Bedingungen in die Teilnahme und in die Aufzeichnung Ihrer Stimme ein?
session-agree = Ich willige ein
session-disagree = Ich willige nicht ein
session-declining = Keine Teilnahme
session-declining-ends = Damit endet die Sitzung, und ihre Aufzeichnung wird gelöscht.
session-end = Sitzung beenden
session-declined = Sie nehmen nicht teil, und diese Sitzung wird nicht gespeichert.
session-ready = Wählen Sie „Starten“, wenn Sie bereit sind.
session-practice = Sie beginnen mit einer Übung, die nicht gewertet wird.
session-practice-over = Die Übung ist zu Ende. Ab jetzt werden die Durchgänge gewertet.
session-break = Machen Sie eine Pause
session-break-left = In { $time } können Sie fortfahren.
session-break-over = Wählen Sie „Fortfahren“, wenn Sie bereit sind.
session-paused = Angehalten
session-paused-clock = Die Uhr steht. Danach geht alles an derselben Stelle weiter.
session-stopped = Beendet
session-stopped-early = Die Sitzung wurde beendet.
session-thanks = Vielen Dank
session-last-part = Das war der letzte Teil. Vielen Dank für Ihre Teilnahme.
session-voice-recorded = Ihre Stimme wird aufgenommen
session-headset-go-on = Weiter mit Trigger oder Pinzettengriff.
session-headset-point = Zeigen und mit Trigger oder Pinzettengriff wählen.
session-headset-pinch = Pinzettengriff: wählen. Pinzettengriff oder Faust: greifen.
session-headset-pinch-to-move = Bewegen: auf den Boden zeigen, dann Pinzettengriff.
session-headset-trigger = Trigger: wählen. Trigger oder Greiftaste: greifen.
session-headset-stick = Stick vor: teleportieren. Stick seitlich: drehen.
session-simulated-voice = Dies ist eine simulierte Stimme. Ich überlege, was ich als Nächstes tun soll.
session-questions = Zu diesen Fragen
session-question = Frage { $question } von { $questions }
session-pair = Paar { $pair } von { $pairs }
session-choose-one = Wählen Sie eine Antwort.
session-choose-all = Wählen Sie alles, was zutrifft.
session-rank = Wählen Sie alle der Reihe nach. Erneutes Wählen nimmt eine Wahl zurück.
session-leave-out = Auslassen
session-range = Von { $least } bis { $most }
session-shift = Groß
session-delete = Löschen
session-space = Leertaste
session-check = Eine Prüfung der Blickmessung
session-check-again = Noch eine Prüfung der Blickmessung
session-check-dot = Ein Punkt erscheint nacheinander an mehreren Stellen.
session-check-mouse = Führen Sie den Mauszeiger in seine Mitte und halten Sie ihn dort, bis der Punkt weiterspringt. Klicken Sie nicht.
session-check-eyes = Halten Sie den Kopf still und schauen Sie in seine Mitte, bis er weiterspringt. Blinzeln Sie, während er springt.
session-check-over = Die Prüfung ist zu Ende
session-moment = Einen Moment
session-wait = Bitte warten Sie auf die Versuchsleitung.

## The controls at a desk. Every study needs these.

desk-pointer = Mauszeiger
desk-gaze = Blick
desk-walk = gehen
desk-drag = Rechte Maustaste, Pfeile
desk-look = umsehen
desk-turn = drehen
desk-hold-c = C halten
desk-crouch = ducken
desk-click = Klick
desk-choose = wählen
desk-pause = Pause
desk-console = Konsole der Versuchsleitung
desk-hide = ausblenden
desk-wheel = Mausrad
desk-let-go = loslassen
desk-press = drücken
desk-hold-space = Leertaste halten
desk-take = { $item-acc } nehmen
desk-put-down = { $item-acc } ablegen

## The assistant's display and switches, in the kitchen and the workshop.

guidance-title = Hilfen
guidance-display = Anzeige
guidance-highlights = Markierung
guidance-speech = Sprache
guidance-haptics = Vibration
guidance-ghost = Vorschau
guidance-on = an
guidance-off = aus
guidance-unavailable = fehlt
guidance-clear-up = Aufräumen
guidance-then = Danach: { $step }
guidance-now = jetzt
guidance-skip = { $time } überspringen
guidance-start-timer = Timer starten
guidance-done-in = Fertig in { $time }
guidance-not-needed = Das wird nicht gebraucht.
guidance-wrong-amount = Das ist nicht die richtige Menge.
guidance-step-left-out = Ein Schritt wurde ausgelassen.
guidance-should-be-off = Das sollte aus sein.

## The kitchen: tags, the line under a cue, and the controls.

kitchen-low = niedrig
kitchen-medium = mittel
kitchen-high = hoch
kitchen-litres = { $amount } Liter
kitchen-now = Jetzt: { $errand }
kitchen-now-counted = Jetzt: { $errand } ({ $number } von { $count })
kitchen-go = { $item-to } gehen
kitchen-tip = { $item-acc } { $to-into } kippen
kitchen-put-in = { $item-acc } { $to-into } geben
kitchen-put-on = { $item-acc } auf { $to-acc } stellen
kitchen-put-on-worktop = { $item-acc } auf die Arbeitsplatte stellen
kitchen-chop-with = { $item-acc } mit { $with-dat } schneiden
kitchen-turn-over = das Essen mit { $with-dat } wenden
kitchen-stir-with = { $item-acc } mit { $with-dat } umrühren
kitchen-spoon-into = { $item-acc } { $to-into } löffeln
kitchen-shake-into = { $item-acc } { $to-into } streuen
kitchen-pour-into = { $item-acc } { $to-into } gießen
kitchen-crack-into = { $item-acc } { $to-into } schlagen
kitchen-put-into = { $item-acc } { $to-into } geben
kitchen-turn-to = { $item-acc } auf „{ $level }“ stellen
kitchen-fill = { $item-acc } am Wasserhahn füllen
kitchen-drain = { $item-acc } über der Spüle abgießen
kitchen-how-walk-desk = Gehen Sie mit W, A, S und D. Zum Umsehen halten Sie die rechte Maustaste und bewegen die Maus.
kitchen-how-walk-controller = Gehen Sie, oder drücken Sie den Stick nach vorn, zielen auf den Boden und lassen los. Seitwärts dreht er Sie.
kitchen-how-walk-hand = Gehen Sie, oder zeigen Sie auf den Boden und tippen Daumen und Zeigefinger zusammen.
kitchen-how-knob-desk = Zeigen Sie auf den Regler und drehen Sie das Mausrad.
kitchen-how-knob-controller = Drücken Sie am Regler die Greiftaste, drehen Sie das Handgelenk und lassen Sie los.
kitchen-how-knob-hand = Fassen Sie den Regler mit zwei Fingern, drehen Sie das Handgelenk und lassen Sie los.
kitchen-how-free-desk = Legen Sie erst ab, was Sie halten: Klicken Sie auf die Arbeitsplatte.
kitchen-how-free-controller = Legen Sie erst ab, was Sie halten: Lassen Sie über der Arbeitsplatte die Greiftaste los.
kitchen-how-free-hand = Legen Sie erst ab, was Sie halten: Öffnen Sie über der Arbeitsplatte die Hand.
kitchen-how-take-desk = Gehen Sie nah heran, zeigen Sie darauf und klicken Sie.
kitchen-how-take-controller = Greifen Sie danach, drücken Sie die Greiftaste und halten Sie sie gedrückt.
kitchen-how-take-hand = Greifen Sie danach, schließen Sie die Hand und halten Sie sie geschlossen.
kitchen-how-cut-desk = Zeigen Sie auf das Essen und drücken Sie für jeden Schnitt F.
kitchen-how-cut = Führen Sie das Messer mit dem Daumen nach oben immer wieder von oben in das Essen.
kitchen-how-use-desk = Zeigen Sie auf das Essen und drücken Sie F.
kitchen-how-shake = Drehen Sie den Streuer über dem Essen um und schütteln Sie ihn.
kitchen-how-pour-desk = Zeigen Sie auf das Essen und halten Sie F kurz gedrückt.
kitchen-how-pour = Kippen Sie das Gefäß über dem Essen, bis es fließt, und richten Sie es wieder auf.
kitchen-how-work = Bearbeiten Sie damit das Essen.
kitchen-how-put-desk = Gehen Sie nah heran und klicken Sie auf den Zielort.
kitchen-how-put-controller = Halten Sie es knapp über seinen Platz und lassen Sie die Greiftaste los.
kitchen-how-put-hand = Halten Sie es knapp über seinen Platz und öffnen Sie die Hand.
kitchen-key-click = nehmen, ablegen, öffnen, schließen
kitchen-key-use = Gehaltenes benutzen
kitchen-key-wheel = Regler drehen
kitchen-key-switches = Anzeige, Markierung, Sprache
kitchen-click-or-wheel = Klick oder Mausrad
kitchen-hold-f = F halten
kitchen-tap-f = F tippen oder halten
kitchen-hint-walk = { $item-to } gehen
kitchen-hint-put = { $item-acc } hier ablegen
kitchen-hint-turn = { $item-acc } drehen
kitchen-hint-open = { $item-acc } öffnen
kitchen-hint-shut = { $item-acc } schließen
kitchen-hint-chop = { $item-acc } schneiden
kitchen-hint-season = { $item-acc } würzen
kitchen-hint-oil = Öl auf { $item-acc } geben
kitchen-hint-pour = { $item-into } gießen
kitchen-hint-scoop = einen Löffel { $item } nehmen
kitchen-hint-empty = den Löffel { $item-into } leeren
kitchen-hint-flip = { $item-acc } wenden
kitchen-hint-whisk = in { $item-dat } verquirlen
kitchen-hint-stir = { $item-acc } umrühren
kitchen-hint-drain = über { $item-dat } abgießen
kitchen-hint-water = Wasser { $item-into } gießen
kitchen-hint-tip = auf { $item-acc } kippen
kitchen-hint-crack = { $item-into } schlagen

## The workshop's controls.

workshop-key-click = nehmen, einsetzen, ablegen
workshop-key-use = Werkzeug benutzen, Teil wenden
workshop-key-wheel = drehen
workshop-key-switches = Anzeige, Markierung, Sprache, Vorschau
workshop-take-out = { $item-acc } herausnehmen
workshop-fit = { $item-acc } hier einsetzen
workshop-turn-over = wenden
workshop-glue = { $item-acc } leimen
workshop-tighten = { $item-acc } festziehen
workshop-loosen = { $item-acc } lösen

## The controls of a task in Python.

script-click-or-space = Klick, Leertaste
script-press-sides = links, rechts drücken
script-take = { $item } nehmen
script-put = { $item } hier ablegen

## Selection and identification.

selection-mouse = Maus
selection-point = zeigen
selection-click-or-space = Klick, Leertaste
selection-start = Zum Start drücken
selection-look = Kreuz ansehen, dann drücken
selection-face = Zum Kreuz wenden, dann drücken
selection-lower = Handy senken, dann drücken
selection-what = Was ist das?
selection-name = Wählen Sie den Namen
selection-confirm = Bestätigen

## Asking about what one sees.

asking-hold = Maustaste oder Leertaste halten
asking-aloud = laut fragen
asking-enter = Eingabe
asking-type = Frage tippen
asking-listening = Ich höre zu. Lassen Sie nach Ihrer Frage los.
asking-typing = Tippen Sie Ihre Frage und drücken Sie die Eingabetaste.
asking-moment = Einen Moment …
asking-not-tracked = Es war nicht zu erkennen, wohin Sie zeigen. Bitte noch einmal.
asking-outside = Das liegt außerhalb des Bildes. Zeigen Sie auf etwas darin.
asking-not-heard = Es war keine Frage zu hören. Halten Sie beim Sprechen die Taste.
asking-no-picture = Es konnte kein Bild aufgenommen werden.
asking-no-answer = Diesmal gibt es keine Antwort. Bitte noch einmal.
asking-how-aloud = Taste halten und fragen
asking-how-typed = drücken und tippen
asking-by-gaze = Etwas ansehen, { $how }.
asking-by-head = Den Kopf hinwenden, { $how }.
asking-by-body = Den Oberkörper hinwenden, { $how }.
asking-point-with = Zeigen mit
asking-eyes = Augen
asking-head = Kopf
asking-body = Körper

## Taking notes.

notes-hold-shift = Umschalt halten oder T
notes-show = Stichwörter zeigen
notes-select = auswählen
notes-double-click = Doppelklick
notes-derive = ableiten oder speichern
notes-ready = Der Vortrag beginnt, wenn Sie auf „Starten“ tippen.
notes-time-up = Die Zeit ist um.
notes-go-on = Weiter
notes-moment = Einen Moment, bitte.
notes-button = Notizen
notes-button-counted = Notizen { $count }
notes-review = Durchsicht: { $left }
notes-left = noch { $seconds } s
notes-pinning = Schauen Sie dorthin, wo die Notiz hängen soll, und klicken Sie.
notes-noted = Notiert.
notes-replaces = Die Eingabetaste ersetzt die alte Notiz.
notes-keeps = Die Eingabetaste speichert die Notiz.
notes-full = Mehr Stichwörter passen nicht in eine Notiz.
notes-listening = Ich höre zu …
notes-no-model = Kein Sprachmodell: Zitate stammen aus der Mitschrift.
notes-quotes = Vorschläge in Anführungszeichen stammen aus der Mitschrift.
notes-none = Noch keine Notizen
notes-yours = Ihre Notizen
notes-not-noted = Nicht notiert: { $text }
notes-end-talk = Vortrag beenden
notes-finish = Abschließen
notes-close = Schließen
notes-said = Gesagt: { $text }
notes-edit = Ändern
notes-pin = Anheften
notes-unpin = Lösen
notes-is-it-so = Stimmt das:
notes-rating = Notiz { $note } von { $notes }  ·  von 1 (gar nicht) bis 7 (völlig)
notes-intention = Sie sagt, was ich notieren wollte.
notes-reminding = Sie erinnert mich an das, was ich dachte.
notes-quality = Sie ist gut formuliert.
notes-inspiration = Sie bringt mich auf neue Ideen.

## The page on a phone.

phone-connected = Verbunden. Lassen Sie diese Seite geöffnet.
phone-reconnecting = Verbinde neu … Die Anzeige ist veraltet.
phone-paused = Pause. Bitte warten Sie.
phone-over = Die Sitzung ist beendet. Sie können diese Seite schließen.
phone-out-of-date = Dieser Link ist veraltet. Bitten Sie die Versuchsleitung um den neuen Code.
phone-not-sent = Etwas konnte nicht gesendet werden.
phone-waiting = Noch nicht gesendet:
phone-lost = Dies wurde nicht gesendet. Bitte zeigen Sie es ihr zuerst:
phone-your-text = Ihr Text
phone-type-here = Hier tippen

## A conversation with suggestions.

conversation-speaking = Ich spreche
conversation-count = Zählen Sie zur Einrichtung laut von eins an, bis sich dieser Text ändert.
conversation-silent = Schweigen Sie jetzt und halten Sie den Kopf wie gewohnt.
conversation-remembering = Dieses Gespräch wird gespeichert …
conversation-nothing-new = Es wurde nichts Neues gelernt.
conversation-remembered = Für das nächste Mal gespeichert. Der Befehl „sightline personas“ zeigt und löscht diese Angaben.
conversation-you = Sie
conversation-they = Gegenüber
conversation-over = Das Gespräch ist zu Ende.
conversation-your-turn = Sie sind dran: Antworten Sie laut.
conversation-listen = Hören Sie Ihrem simulierten Gegenüber zu.
conversation-recording-over = Die Aufnahme ist zu Ende.
conversation-talk = Sprechen Sie wie gewohnt.
conversation-you-speak = Sie sprechen.
conversation-hold = Halten Sie beim Sprechen die Taste.
conversation-end = Ende
conversation-cues = Signale: { $cues }
conversation-unknown = unbekannt
conversation-neutral = neutral
conversation-happiness = Freude
conversation-sadness = Traurigkeit
conversation-nodding = Nicken
conversation-shaking-head = Kopfschütteln
conversation-hands-spreading = offene Hände
conversation-thumbs-up = Daumen hoch
conversation-proper-distance = passender Abstand
conversation-too-close = zu nah
conversation-too-far = zu weit

## Cues, timers and mistakes of the built-in dishes. A cue may use any of $item, $to, $with, $from, $main and $amount.

cue-fetch = Bringen Sie { $item-acc } { $from-from } zum Brett.
cue-fetch-to = Bringen Sie { $item-acc } { $from-from } { $to-to }.
cue-put-back = Legen Sie { $item-acc } zurück auf { $to-acc }.
cue-cut = Schneiden Sie { $item-acc } { $amount ->
        [1] einmal
        [2] zweimal
        [3] dreimal
        [4] viermal
        [5] fünfmal
       *[other] { $amount } Mal
    } mit { $with-dat }.
cue-season = Streuen Sie { $amount ->
        [1] einmal
        [2] zweimal
        [3] dreimal
        [4] viermal
        [5] fünfmal
       *[other] { $amount } Mal
    } { $with } über { $item-acc }.
cue-oil = Gießen Sie { $amount } Milliliter { $with } { $item-into } für { $main-acc }.
cue-dress = Gießen Sie { $amount } Milliliter { $with } über { $item-acc }.
cue-fill = Füllen Sie { $item-a } an { $with-dat } mit einem Liter Wasser und drehen Sie den Hahn zu.
cue-drain = Gießen Sie { $main-acc } über { $with-dat } ab.
cue-to-hob = Stellen Sie { $item-a } für { $main-acc } auf { $to-a-free }.
cue-put-in = Geben Sie { $item-acc } { $to-into }.
cue-take-out = Nehmen Sie { $item-acc } jetzt { $to-from }.
cue-heat = Stellen Sie { $item-acc } für { $main-acc } auf { $amount ->
        [0] aus
        [1] niedrige Stufe
        [2] mittlere Stufe
       *[3] hohe Stufe
    }.
cue-off-heat = Schalten Sie jetzt { $item-acc } unter { $main-dat } aus.
cue-turn-off = Schalten Sie { $item-acc } aus.
cue-flip = Wenden Sie { $item-acc } jetzt mit { $with-dat }.
cue-stir = Rühren Sie { $item-acc } jetzt mit { $with-dat } um.
cue-toss = Rühren Sie { $item-acc } { $amount ->
        [1] einmal
        [2] zweimal
        [3] dreimal
        [4] viermal
        [5] fünfmal
       *[other] { $amount } Mal
    } mit { $with-dat } um.
cue-add = Geben Sie { $with-acc } für { $item-acc } { $to-into }.
cue-add-grams = Schütten Sie { $amount } Gramm { $with } { $to-into }.
cue-add-millilitres = Gießen Sie für { $item-acc } { $amount } Milliliter { $with } { $to-into }.
cue-add-water = Gießen Sie für { $item-acc } { $amount } Milliliter Wasser { $with-from } { $to-into }.
cue-crack = Schlagen Sie für { $item-acc } { $amount ->
        [one] ein Ei
       *[other] { $amount } Eier
    } { $to-into }.
cue-spoon-in = Geben Sie { $amount ->
        [one] einen Löffel
       *[other] { $amount } Löffel
    } { $with } { $item-to }.
cue-whisk = Verquirlen Sie { $item-acc } gleichmäßig.
cue-mix = Verrühren Sie { $item-acc } mit { $with-dat }.
cue-pour-into = Gießen Sie { $item-acc } { $to-into }.
cue-plate = Geben Sie { $item-acc } auf { $to-a-free }.
cue-plate-with = Geben Sie { $item-acc } { $main-to } auf { $to-acc }.
cue-serve = Servieren Sie { $main-acc }: Stellen Sie { $item-acc } auf { $to-a }.
cue-boil-water = Warten Sie, bis das Wasser kocht.
cue-boil = Lassen Sie { $item-acc } kochen.
cue-fry = Lassen Sie { $item-acc } braten.
cue-fry-other-side = Lassen Sie { $item-acc } auf der anderen Seite braten.
cue-roast = Lassen Sie { $item-acc } backen.
cue-melt = Lassen Sie { $item-acc } schmelzen.
cue-simmer = Lassen Sie { $item-acc } köcheln.
cue-discard = Werfen Sie { $item-acc } in den Mülleimer.
cue-timer-water = Wasser für { $main-acc }
cue-timer-first-side = { $item }, erste Seite
cue-timer-second-side = { $item }, zweite Seite
cue-wrong-item = Das war die falsche Zutat.
cue-wrong-order = Sie haben einen Schritt ausgelassen.
cue-wrong-knob = Das ist der falsche Regler. Drehen Sie ihn wieder aus.
cue-wrong-method = So gart man { $item-acc } nicht.
cue-undercooked = { $item-nom } { $item-is } noch nicht gar.
cue-burnt = { $item-nom } { $item-is } angebrannt.
cue-overcooked = { $item-nom } { $item-is } zerkocht.
cue-dropped = { $item-nom } { $item-is } auf den Boden gefallen.
cue-spilled = Sie haben { $item-acc } verschüttet.
cue-tainted = Etwas Verdorbenes ist { $item-into } geraten.
cue-filled-pot = Stellen Sie den gefüllten Topf auf eine freie Kochstelle.
cue-on-tray = Legen Sie { $item-acc } auf das Backblech.
cue-bake-whisk = Verquirlen Sie Eier und Milch gleichmäßig.
cue-bake-pour = Gießen Sie die Eiermilch in die Auflaufform.
cue-bake = Lassen Sie den Auflauf backen.
cue-butter = Bringen Sie ein Stück Butter von der Anrichte in die Pfanne.
cue-pancakes-fry = Lassen Sie die Pfannkuchen backen.
cue-pancakes-flip = Wenden Sie die Pfannkuchen jetzt mit dem Pfannenwender.
cue-pancakes-other-side = Lassen Sie die Pfannkuchen auf der anderen Seite backen.
cue-pancakes-off = Schalten Sie jetzt die Kochstelle unter den Pfannkuchen aus.
cue-pancakes-plate = Kippen Sie die Pfannkuchen auf einen freien Teller.
cue-pancakes-serve = Servieren Sie die Pfannkuchen: Stellen Sie den Teller auf ein Tischset.
cue-pancakes-first-timer = Pfannkuchen, erste Seite
cue-pancakes-second-timer = Pfannkuchen, zweite Seite
cue-pasta-soften = Lassen Sie Zwiebel und Knoblauch weich werden.
cue-pasta-timer = Zwiebel und Knoblauch
cue-pasta-passata = Gießen Sie 200 Milliliter Tomatensoße von der Anrichte in die Pfanne.
cue-pasta-sauce = Gießen Sie die Soße über die Nudeln.
cue-eggs-begin = Lassen Sie die Eier leicht stocken.
cue-eggs-timer = Eier
cue-eggs-scramble = Rühren Sie die Eier jetzt mit dem Löffel um.
cue-eggs-finish = Lassen Sie die Eier fertig stocken.
cue-eggs-plate = Kippen Sie die Eier auf einen freien Teller.
cue-eggs-salt = Streuen Sie einmal Salz über die Eier.
cue-eggs-serve = Servieren Sie die Eier: Stellen Sie den Teller auf ein Tischset.
cue-stir-fry-water = Lassen Sie an der Spüle etwas Wasser in den Messbecher und drehen Sie den Hahn zu.
cue-stir-fry = Lassen Sie das Gemüse braten.
cue-stir-fry-timer = Gemüse
cue-stir-fry-stir = Rühren Sie das Gemüse jetzt mit dem Löffel um.
cue-stir-fry-longer = Lassen Sie das Gemüse noch etwas braten.
cue-stir-fry-glaze = Gießen Sie die Würzsoße über das Gemüse in der Pfanne.
cue-stir-fry-plate = Kippen Sie das Gemüse auf den Reis.
cue-stir-fry-serve = Servieren Sie die Gemüsepfanne: Stellen Sie den Teller auf ein Tischset.
cue-lesson-go = Gehen Sie zu den Tomaten im Vorratsregal links von Ihnen.
cue-lesson-take = Nehmen Sie eine Tomate.
cue-lesson-place = Tragen Sie sie zum Schneidebrett und legen Sie sie dort ab.
cue-lesson-cut = Schneiden Sie die Tomate mit dem Messer.
cue-lesson-season = Streuen Sie etwas Salz darüber.
cue-lesson-pour = Gießen Sie etwas Öl darüber.
cue-lesson-knob = Schalten Sie eine Kochstelle ein und dann wieder aus.
cue-lesson-bin = Das war nur zur Übung. Werfen Sie die Tomate in den Mülleimer.

## The titles of the built-in dishes.

dish-lesson = Die Steuerung
dish-broccoli = Gekochter Brokkoli
dish-carrots = Gekochte Karotten
dish-potatoes = Salzkartoffeln
dish-bake = Brot-Käse-Auflauf
dish-fish = Fischfilet
dish-chicken = Gebratenes Hähnchen
dish-mushrooms = Gebratene Pilze
dish-pancakes = Pfannkuchen
dish-pasta = Nudeln mit Tomatensoße
dish-aubergine = Ofenaubergine
dish-courgette = Ofenzucchini
dish-squash = Ofenkürbis
dish-eggs = Rührei
dish-steak = Steak
dish-stir-fry = Gemüsepfanne mit Reis
dish-salad = Tomatensalat

## Sentences for a consent form.

consent-cooking = In dieser Studie kochen Sie mit einem Assistenten virtuelle Mahlzeiten.
consent-movements = Aufgezeichnet werden die Bewegungen Ihres Kopfes, Ihrer Hände und Ihrer Augen, Ihre Eingaben und Ihre Antworten auf Fragen, von denen einige Ihre Person betreffen.
consent-learning = Aufgezeichnet wird auch, was der Assistent über Ihr Tempo und Ihre bevorzugten Hilfen lernt.
consent-no-sound = Von Ihnen werden weder Ton noch Kamerabilder aufgezeichnet.
consent-voice = Während der Aufgaben wird Ihre Stimme aufgezeichnet, und was Sie sagen, wird danach verschriftlicht.
consent-no-picture = Von Ihnen werden keine Kamerabilder aufgezeichnet.
consent-sensors = Auch die Messwerte der Sensoren, die Sie tragen, werden aufgezeichnet.
consent-nothing-sent = Es werden keine Daten über Sie an einen anderen Computer gesendet.
consent-lab-network = Was Sie tun, wird auch an andere Computer in diesem Labor gesendet und dort aufgezeichnet.
consent-code = Die Daten werden unter einem Code statt unter Ihrem Namen gespeichert.
consent-unwell = Ein Headset kann Unwohlsein auslösen: Sagen Sie es der Versuchsleitung, wenn Sie sich unwohl fühlen.
consent-stopping = Sie können jederzeit ohne Angabe von Gründen abbrechen und die Löschung der hier gespeicherten Daten verlangen.

## The cooking study.

study-training = Die Küche kennenlernen
study-four-meals = Sie kochen vier Mahlzeiten mit einem Assistenten, der Ihnen sagt, was als Nächstes zu tun ist.
study-first-meal = Die erste dient der Übung, lassen Sie sich also Zeit.
study-lesson = Sie beginnt mit einer kurzen Einführung in die Steuerung.
study-modalities = Der Assistent hat eine Anzeige im Blickfeld, Markierungen an Gegenständen und Sprache.
study-switches-where = Mit den Schaltern an der Wand links vom Herd schalten Sie diese jederzeit ein und aus.
study-serving = Um ein Gericht zu servieren, stellen Sie seinen Teller auf ein Tischset auf der Kücheninsel hinter Ihnen.
study-carry-on = Wenn etwas schiefgeht, machen Sie weiter: Die Mahlzeit lässt sich immer fertigstellen.
study-personalisation = Eine zweite Übungsmahlzeit
study-natural-pace = Kochen Sie diese Mahlzeit in dem Tempo, das sich für Sie natürlich anfühlt.
study-rotating = Wie der Assistent Sie anleitet, ändert sich von Schritt zu Schritt.
study-switches-use = Wenn Sie mehr oder weniger davon möchten, nutzen Sie die Schalter an der Wand für Anzeige, Markierung und Sprache.
study-meal = Eine Mahlzeit kochen
study-quickly = Kochen Sie diese Mahlzeit mit dem Assistenten, so schnell und so gut Sie können.
study-switches = Mit den Schaltern an der Wand schalten Sie Anzeige, Markierung und Sprache jederzeit ein und aus.
study-questions-follow = Wenn das letzte Gericht serviert ist, folgen sechs kurze Fragen zu dieser Mahlzeit.
consent-think-aloud = Bitte sprechen Sie beim Arbeiten laut aus, was Sie denken.

## The built-in questionnaires.

ask-age = Alter
ask-age-text = Wie alt sind Sie, in Jahren?
ask-gender = Geschlecht
ask-gender-text = Welches Geschlecht haben Sie?
ask-woman = Frau
ask-man = Mann
ask-non-binary = Nichtbinär
ask-another = Ein anderes
ask-handedness = Händigkeit
ask-handedness-text = Welche Hand benutzen Sie am meisten?
ask-right = Rechts
ask-left = Links
ask-both = Beide gleich
ask-eyesight = Sehhilfe
ask-eyesight-text = Tragen Sie gerade eine Sehhilfe?
ask-nothing = Keine
ask-glasses = Brille
ask-lenses = Kontaktlinsen
ask-experience = Erfahrung
ask-experience-text = Wie oft benutzen Sie ein Headset für virtuelle oder erweiterte Realität?
ask-never = Nie
ask-yearly = Einige Male im Jahr
ask-monthly = Monatlich
ask-weekly = Wöchentlich
ask-daily = Täglich
ask-very-low = Sehr gering
ask-very-high = Sehr hoch
ask-mental = Geistige Anforderung
ask-mental-text = Wie stark hat die Aufgabe Sie geistig gefordert?
ask-physical = Körperliche Anforderung
ask-physical-text = Wie stark hat die Aufgabe Sie körperlich gefordert?
ask-temporal = Zeitliche Anforderung
ask-temporal-text = Wie eilig oder gehetzt war das Tempo der Aufgabe?
ask-performance = Leistung
ask-performance-text = Wie erfolgreich haben Sie erreicht, was von Ihnen verlangt war?
ask-perfect = Perfekt
ask-failure = Misserfolg
ask-effort = Anstrengung
ask-effort-text = Wie sehr mussten Sie sich anstrengen, um Ihre Leistung zu erreichen?
ask-frustration = Frustration
ask-frustration-text = Wie unsicher, entmutigt, gereizt, gestresst und verärgert waren Sie?
ask-sources = Quellen der Beanspruchung
ask-sources-text = Was von beidem hat bei der Aufgabe mehr zu Ihrer Beanspruchung beigetragen?
ask-symptoms = Sie sehen nacheinander 16 Symptome. Wählen Sie jeweils, wie stark Sie es gerade spüren.
ask-vertigo-means = „Gleichgewichtsstörung“ heißt, dass Sie das Gefühl für oben und unten verlieren.
ask-stomach-means = „Flaues Gefühl im Magen“ meint ein Unbehagen, das noch keine Übelkeit ist.
ask-unwell = Wenn Sie sich unwohl fühlen, sagen Sie es sofort der Versuchsleitung. Sie müssen nicht bis zum Ende weitermachen.
ask-none = Gar nicht
ask-slight = Leicht
ask-moderate = Mäßig
ask-severe = Stark
ask-discomfort = Allgemeines Unwohlsein
ask-fatigue = Müdigkeit
ask-headache = Kopfschmerzen
ask-eyestrain = Angestrengte Augen
ask-focusing = Schwierigkeiten, scharf zu sehen
ask-salivation = Vermehrter Speichelfluss
ask-sweating = Schwitzen
ask-nausea = Übelkeit
ask-concentrating = Konzentrationsschwierigkeiten
ask-fullness = Druckgefühl im Kopf
ask-blurred = Verschwommenes Sehen
ask-dizzy-open = Schwindel (Augen offen)
ask-dizzy-closed = Schwindel (Augen geschlossen)
ask-vertigo = Gleichgewichtsstörung
ask-stomach = Flaues Gefühl im Magen
ask-burping = Aufstoßen
ask-disagree = Stimme gar nicht zu
ask-agree = Stimme voll zu
ask-often = Ich würde dieses System gern oft benutzen.
ask-complex = Dieses System ist komplizierter als nötig.
ask-easy = Es war leicht, dieses System zu benutzen.
ask-support = Ich könnte dieses System nur mit fachkundiger Hilfe benutzen.
ask-integrated = Die Teile dieses Systems passen gut zusammen.
ask-inconsistent = Zu vieles an diesem System war uneinheitlich.
ask-learnable = Die meisten Menschen kämen mit diesem System schnell zurecht.
ask-awkward = Es war sehr umständlich, dieses System zu benutzen.
ask-confident = Ich war mir beim Benutzen dieses Systems meiner Sache sehr sicher.
ask-much-to-learn = Es gab viel zu lernen, bevor ich dieses System benutzen konnte.
ask-not-at-all = Gar nicht
ask-fully = Völlig
ask-very-much = Sehr
ask-flow = Das Gespräch lief flüssig.
ask-words = Ich wusste, was ich sagen sollte.
ask-attention = Ich habe meinem Gegenüber meine volle Aufmerksamkeit geschenkt.
ask-understanding = Ich bin auf die Gefühle meines Gegenübers eingegangen.
ask-awkwardness = Das Gespräch fühlte sich unangenehm an.
ask-intention = Die Notizen sagen, was ich notieren wollte.
ask-reminding = Die Notizen erinnern mich an das, was ich dachte.
ask-quality = Die Notizen sind gut formuliert, unabhängig davon, ob sie sagen, was ich wollte.
ask-inspiration = Die Notizen bringen mich auf neue Ideen.
ask-distraction = Das Notieren lenkte mich von der vortragenden Person ab.
ask-cognitive-load = Das Notieren war geistig anstrengend.
ask-notes-frustration = Das Notieren war frustrierend.
ask-physical-effort = Das Notieren war körperlich ermüdend.
ask-subtlety = Andere würden kaum merken, dass ich Notizen mache.
ask-acceptance = Es wäre in Ordnung, unter anderen Menschen so Notizen zu machen.
ask-notes-usability = Diese Art zu notieren war leicht zu bedienen.
ask-natural = Was war die natürlichste Art, auf etwas zu zeigen? Wählen Sie von der natürlichsten abwärts.
ask-useful = Was wäre in Ihrem Alltag am nützlichsten? Wählen Sie vom Nützlichsten abwärts.
ask-soonest = Womit kam die Antwort nach dem Loslassen am schnellsten? Wählen Sie vom Schnellsten zum Langsamsten.
ask-eyes = Augen
ask-head = Kopf
ask-body = Körper
ask-comments = Möchten Sie noch etwas hinzufügen?
ask-used-before = Hat Ihnen vor heute schon einmal eine Brille oder ein Headset in einem Gespräch Hinweise gegeben?
ask-no = Nein
ask-yes = Ja
ask-satisfaction = Wie gut haben die Vorschläge zu Ihnen gepasst?
ask-delay = Wie gut konnten Sie mit der Wartezeit auf einen Vorschlag leben?
ask-would-use = Wie gern hätten Sie den Assistenten in Ihren eigenen Gesprächen?
ask-would-meet = Wie gern würden Sie mit jemandem sprechen, der ihn benutzt?
ask-novelty = Wie sehr erscheint er Ihnen zugleich neu und praktisch?

## What things are called.

name-that = das
    .gender = neuter
    .nom = das
    .acc = das
    .dat = dem
    .into = hinein
name-fish-fillet = Fischfilet
    .gender = neuter
name-chicken-breast = Hähnchenbrust
    .gender = feminine
name-steak = Steak
    .gender = neuter
name-mushroom = Pilz
    .gender = masculine
name-broccoli = Brokkoli
    .gender = masculine
name-courgette = Zucchini
    .gender = feminine
name-potato = Kartoffel
    .gender = feminine
name-carrot = Karotte
    .gender = feminine
name-tomato = Tomate
    .gender = feminine
name-aubergine = Aubergine
    .gender = feminine
name-squash = Kürbis
    .gender = masculine
name-egg = Ei
    .gender = neuter
name-butter = Butter
    .gender = feminine
name-cheese = Käse
    .gender = masculine
name-bread = Brot
    .gender = neuter
name-onion = Zwiebel
    .gender = feminine
name-garlic = Knoblauch
    .gender = masculine
name-oil = Öl
    .gender = neuter
name-salt = Salz
    .gender = neuter
name-pepper = Pfeffer
    .gender = masculine
name-paprika = Paprikapulver
    .gender = neuter
name-herbs = Kräuter
    .gender = plural
    .dat = den Kräutern
    .to = zu den Kräutern
name-flour = Mehl
    .gender = neuter
name-sugar = Zucker
    .gender = masculine
name-milk = Milch
    .gender = feminine
name-pasta = Nudeln
    .gender = plural
name-rice = Reis
    .gender = masculine
name-tomato-sauce = Tomatensoße
    .gender = feminine
name-soy-sauce = Sojasoße
    .gender = feminine
name-mixture = Mischung
    .gender = feminine
name-bake = Auflauf
    .gender = masculine
name-batter = Teig
    .gender = masculine
name-sauce = Soße
    .gender = feminine
name-egg-mixture = Eimasse
    .gender = feminine
name-stir-fry = Gemüse
    .gender = neuter
name-glaze = Würzsoße
    .gender = feminine
name-bowl = Schüssel
    .gender = feminine
name-jug = Messbecher
    .gender = masculine
name-baking-dish = Auflaufform
    .gender = feminine
name-pan = Pfanne
    .gender = feminine
name-pot = Topf
    .gender = masculine
name-tray = Backblech
    .gender = neuter
    .into = auf das Backblech
name-plate = Teller
    .gender = masculine
    .into = auf den Teller
name-board = Brett
    .gender = neuter
    .into = auf das Brett
name-mat = Tischset
    .gender = neuter
    .into = auf das Tischset
name-knife = Messer
    .gender = neuter
name-spatula = Pfannenwender
    .gender = masculine
name-spoon = Löffel
    .gender = masculine
name-whisk = Schneebesen
    .gender = masculine
name-burner = Kochstelle
    .gender = feminine
    .into = auf die Kochstelle
name-burner-s-knob = Kochstellenregler
    .gender = masculine
name-oven = Backofen
    .gender = masculine
name-oven-s-knob = Ofenregler
    .gender = masculine
name-sink = Spüle
    .gender = feminine
name-tap = Wasserhahn
    .gender = masculine
name-bin = Mülleimer
    .gender = masculine
name-fridge = Kühlschrank
    .gender = masculine
name-pantry = Vorratsregal
    .gender = neuter
name-sideboard = Anrichte
    .gender = feminine
    .from = von der Anrichte

## The lettering in the built-in scenes: Latin letters, with or without accents. A longer word is set narrower.

sign-sideboard = ANRICHTE
sign-eggs = EIER
sign-onion = ZWIEBEL
sign-garlic = KNOBLAUCH
sign-butter = BUTTER
sign-cheese = KÄSE
sign-bread = BROT
sign-s = S
sign-salt = SALZ
sign-p = P
sign-pepper = PFEFFER
sign-pa = PA
sign-paprika = PAPRIKA
sign-h = K
sign-herbs = KRÄUTER
sign-oil = ÖL
sign-fish = FISCH
sign-chicken = HÄHNCHEN
sign-steak = STEAK
sign-mushroom = PILZE
sign-broccoli = BROKKOLI
sign-courgette = ZUCCHINI
sign-potato = KARTOFFEL
sign-carrot = KAROTTE
sign-tomato = TOMATE
sign-aubergine = AUBERGINE
sign-squash = KÜRBIS
sign-flour = MEHL
sign-milk = MILCH
sign-pasta = NUDELN
sign-rice = REIS
sign-sauce = SOSSE
sign-soy = SOJA
sign-sugar = ZUCKER
sign-oven = OFEN
sign-pantry = VORRAT
sign-bin = MÜLL
sign-fridge = KÜHLSCHRANK
sign-glue = LEIM
sign-tissues = TÜCHER
