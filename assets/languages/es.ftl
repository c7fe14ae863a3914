# Spanish. Model-translated, and not validated: have a native speaker read it before a participant does. The questionnaires
# are not their instruments' published translations. en.ftl explains the messages.

## The language itself.

language-source = model-translated into Spanish, and not validated
language-voice = es_ES-davefx-medium
language-decimal-mark = ,
language-keyboard = 1234567890áé⌫⌫ qwertyuiopíóúü asdfghjklñ¿?⇧⇧ zxcv␣␣␣␣bnm,.-
language-for-models = Write in Spanish. Leave keys and fixed values of JSON as they are.
language-words-for-voice = voz audio micrófono

## Forms. Each name has these, unless it gives its own. A message asks for one as { $item-the }.

form-the = { $gender ->
        [feminine] la
        [masculine-plural] los
        [feminine-plural] las
       *[masculine] el
    } { $name }
form-a = { $gender ->
        [feminine] una
        [masculine-plural] unos
        [feminine-plural] unas
       *[masculine] un
    } { $name }
form-to = { $gender ->
        [feminine] a la
        [masculine-plural] a los
        [feminine-plural] a las
       *[masculine] al
    } { $name }
form-of = { $gender ->
        [feminine] de la
        [masculine-plural] de los
        [feminine-plural] de las
       *[masculine] del
    } { $name }

## The pages around the trials. Every study needs these.

session-welcome = Te damos la bienvenida
session-instructions = Instrucciones
session-next = Siguiente
session-back = Atrás
session-start = Empezar
session-begin = Comenzar
session-continue = Continuar
session-done = Listo
session-page = Página { $page } de { $pages }
session-part = Parte { $part } de { $parts }
session-trial = Ensayo { $trial } de { $trials }
session-terms = Antes de empezar
session-consent = Tu consentimiento
session-consent-question = ¿Aceptas participar en las condiciones que acabas de leer?
session-consent-question-voice = ¿Aceptas participar y que se grabe tu voz, en las condiciones que acabas de leer?
session-agree = Acepto
session-disagree = No acepto
session-declining = No participar
session-declining-ends = Así termina la sesión y se borra su registro.
session-end = Terminar la sesión
session-declined = No vas a participar, y esta sesión no se guarda.
session-ready = Elige «Empezar» cuando quieras.
session-practice = Empezarás con una práctica, que no cuenta.
session-practice-over = La práctica ha terminado. A partir de ahora, los ensayos cuentan.
session-break = Tómate un descanso
session-break-left = Podrás continuar en { $time }.
session-break-over = Elige «Continuar» cuando quieras.
session-paused = En pausa
session-paused-clock = El reloj está parado. Todo seguirá donde estaba.
session-stopped = Sesión detenida
session-stopped-early = Se ha detenido la sesión.
session-thanks = Gracias
session-last-part = Esa era la última parte. Gracias por participar.
session-voice-recorded = Se está grabando tu voz
session-headset-go-on = Para seguir, apriete el gatillo o haga pinza.
session-headset-point = Apunte y elija con el gatillo o haciendo pinza.
session-headset-pinch = Pinza: elegir. Pinza o puño: agarrar.
session-headset-pinch-to-move = Para moverse, apunte al suelo y haga pinza.
session-headset-trigger = Gatillo: elegir. Gatillo o botón lateral: agarrar.
session-headset-stick = Palanca adelante: teletransporte. A un lado: girar.
session-simulated-voice = Esta es una voz simulada. Estoy pensando en qué hacer ahora.
session-questions = Sobre estas preguntas
session-question = Pregunta { $question } de { $questions }
session-pair = Par { $pair } de { $pairs }
session-choose-one = Elige una opción.
session-choose-all = Elige todas las que correspondan.
session-rank = Elígelas todas por orden. Vuelve a elegir una para quitarla.
session-leave-out = Omitir
session-range = De { $least } a { $most }
session-shift = Mayús
session-delete = Borrar
session-space = Espacio
session-check = Una comprobación de tu mirada
session-check-again = Otra comprobación de tu mirada
session-check-dot = Aparecerá un punto en varios lugares, uno tras otro.
session-check-mouse = Lleva el puntero a su centro y déjalo ahí hasta que el punto se mueva. No hagas clic.
session-check-eyes = No muevas la cabeza y mira su centro hasta que se mueva. Parpadea cuando salte.
session-check-over = La comprobación ha terminado
session-moment = Un momento
session-wait = Espera a la persona que dirige el estudio, por favor.

## The controls at a desk. Every study needs these.

desk-pointer = Puntero
desk-gaze = mirada
desk-walk = caminar
desk-drag = Botón derecho, flechas
desk-look = mirar alrededor
desk-turn = girar
desk-hold-c = Mantén C
desk-crouch = agacharse
desk-click = Clic
desk-choose = elegir
desk-pause = pausa
desk-console = consola de control
desk-hide = ocultar esto
desk-wheel = Rueda
desk-let-go = soltar
desk-press = pulsar
desk-hold-space = Mantén Espacio
desk-take = tomar { $item-the }
desk-put-down = dejar { $item-the }

## The assistant's display and switches, in the kitchen and the workshop.

guidance-title = Ayudas
guidance-display = Pantalla
guidance-highlights = Resaltado
guidance-speech = Voz
guidance-haptics = Vibración
guidance-ghost = Silueta
guidance-on = encendido
guidance-off = apagado
guidance-unavailable = no hay
guidance-clear-up = Recoger
guidance-then = Después: { $step }
guidance-now = ya
guidance-skip = Saltar { $time }
guidance-start-timer = Iniciar el reloj
guidance-done-in = Listo en { $time }
guidance-not-needed = Eso no hace falta.
guidance-wrong-amount = Esa no es la cantidad correcta.
guidance-step-left-out = Falta un paso.
guidance-should-be-off = Eso debería estar apagado.

## The kitchen: tags, the line under a cue, and the controls.

kitchen-low = bajo
kitchen-medium = medio
kitchen-high = alto
kitchen-litres = { $amount } litros
kitchen-now = Ahora: { $errand }
kitchen-now-counted = Ahora: { $errand } ({ $number } de { $count })
kitchen-go = ir { $item-to }
kitchen-tip = volcar { $item-the } en { $to-the }
kitchen-put-in = poner { $item-the } en { $to-the }
kitchen-put-on = poner { $item-the } sobre { $to-the }
kitchen-put-on-worktop = poner { $item-the } en la encimera
kitchen-chop-with = cortar { $item-the } con { $with-the }
kitchen-turn-over = dar la vuelta a la comida con { $with-the }
kitchen-stir-with = remover { $item-the } con { $with-the }
kitchen-spoon-into = echar { $item-the } en { $to-the } con la cuchara
kitchen-shake-into = espolvorear { $item-the } en { $to-the }
kitchen-pour-into = verter { $item-the } en { $to-the }
kitchen-crack-into = cascar { $item-the } en { $to-the }
kitchen-put-into = echar { $item-the } en { $to-the }
kitchen-turn-to = poner { $item-the } en «{ $level }»
kitchen-fill = llenar { $item-the } en el grifo
kitchen-drain = escurrir { $item-the } en el fregadero
kitchen-how-walk-desk = Camina con W, A, S y D. Para mirar alrededor, mantén el botón derecho y mueve el ratón.
kitchen-how-walk-controller = Camina, o empuja la palanca hacia delante, apunta al suelo y suéltala. Empújala a un lado para girar.
kitchen-how-walk-hand = Camina, o apunta al suelo y junta el pulgar y el índice para saltar allí.
kitchen-how-knob-desk = Apunta al mando y gira la rueda del ratón.
kitchen-how-knob-controller = Aprieta el agarre sobre el mando, gira la muñeca y suelta.
kitchen-how-knob-hand = Pellizca el mando, gira la muñeca y suelta.
kitchen-how-free-desk = Deja primero lo que llevas: haz clic en la encimera.
kitchen-how-free-controller = Deja primero lo que llevas: suelta el agarre sobre la encimera.
kitchen-how-free-hand = Deja primero lo que llevas: abre la mano sobre la encimera.
kitchen-how-take-desk = Acércate, apunta y haz clic para tomarlo.
kitchen-how-take-controller = Acerca la mano, aprieta el agarre y mantenlo apretado.
kitchen-how-take-hand = Acerca la mano, ciérrala y mantenla cerrada.
kitchen-how-cut-desk = Apunta a la comida y pulsa F para cada corte.
kitchen-how-cut = Con el pulgar hacia arriba, baja el cuchillo sobre la comida una y otra vez.
kitchen-how-use-desk = Apunta a la comida y pulsa F.
kitchen-how-shake = Pon el bote boca abajo sobre la comida y agítalo.
kitchen-how-pour-desk = Apunta a la comida y mantén F un momento.
kitchen-how-pour = Inclínalo sobre la comida hasta que caiga y vuelve a ponerlo derecho.
kitchen-how-work = Úsalo con la comida.
kitchen-how-put-desk = Acércate y haz clic donde deba ir.
kitchen-how-put-controller = Sostenlo justo encima de su sitio y suelta el agarre.
kitchen-how-put-hand = Sostenlo justo encima de su sitio y abre la mano.
kitchen-key-click = tomar, dejar, abrir, cerrar
kitchen-key-use = usar lo que llevas
kitchen-key-wheel = girar un mando
kitchen-key-switches = pantalla, resaltado, voz
kitchen-click-or-wheel = Clic o rueda
kitchen-hold-f = Mantén F
kitchen-tap-f = Pulsa o mantén F
kitchen-hint-walk = caminar { $item-to }
kitchen-hint-put = dejar { $item-the } aquí
kitchen-hint-turn = girar { $item-the }
kitchen-hint-open = abrir { $item-the }
kitchen-hint-shut = cerrar { $item-the }
kitchen-hint-chop = cortar { $item-the }
kitchen-hint-season = sazonar { $item-the }
kitchen-hint-oil = echar aceite { $item-to }
kitchen-hint-pour = verter en { $item-the }
kitchen-hint-scoop = tomar una cucharada de { $item }
kitchen-hint-empty = vaciar la cuchara en { $item-the }
kitchen-hint-flip = dar la vuelta { $item-to }
kitchen-hint-whisk = batir en { $item-the }
kitchen-hint-stir = remover { $item-the }
kitchen-hint-drain = escurrir en { $item-the }
kitchen-hint-water = verter agua en { $item-the }
kitchen-hint-tip = volcar en { $item-the }
kitchen-hint-crack = cascar en { $item-the }

## The workshop's controls.

workshop-key-click = tomar, encajar, dejar
workshop-key-use = usar una herramienta, voltear una pieza
workshop-key-wheel = girarla
workshop-key-switches = pantalla, resaltado, voz, silueta
workshop-take-out = sacar { $item-the }
workshop-fit = encajar { $item-the } aquí
workshop-turn-over = voltearla
workshop-glue = encolar { $item-the }
workshop-tighten = apretar { $item-the }
workshop-loosen = aflojar { $item-the }

## The controls of a task in Python.

script-click-or-space = Clic, Espacio
script-press-sides = pulsar izquierda, derecha
script-take = tomar { $item }
script-put = dejar { $item } aquí

## Selection and identification.

selection-mouse = Ratón
selection-point = apuntar
selection-click-or-space = Clic, Espacio
selection-start = Pulsa para empezar
selection-look = Mira la cruz y pulsa
selection-face = Gírate hacia la cruz y pulsa
selection-lower = Baja el teléfono y pulsa
selection-what = ¿Qué es esto?
selection-name = Elige su nombre
selection-confirm = Confirmar

## Asking about what one sees.

asking-hold = Mantén el clic o Espacio
asking-aloud = preguntar en voz alta
asking-enter = Intro
asking-type = escribir una pregunta
asking-listening = Te escucho. Suelta cuando hayas preguntado.
asking-typing = Escribe tu pregunta y pulsa Intro.
asking-moment = Un momento…
asking-not-tracked = No se ha podido saber adónde apuntas. Inténtalo de nuevo.
asking-outside = Eso queda fuera de la imagen. Apunta a algo dentro de ella.
asking-not-heard = No se ha oído ninguna pregunta. Mantén el botón mientras hablas.
asking-no-picture = No se ha podido tomar una imagen.
asking-no-answer = Esta vez no hay respuesta. Inténtalo de nuevo.
asking-how-aloud = mantén el botón y pregunta
asking-how-typed = pulsa y escribe
asking-by-gaze = Mira algo, { $how }.
asking-by-head = Gira la cabeza hacia algo, { $how }.
asking-by-body = Gira el torso hacia algo, { $how }.
asking-point-with = Apunta con
asking-eyes = ojos
asking-head = cabeza
asking-body = cuerpo

## Taking notes.

notes-hold-shift = Mantén Mayús, o T
notes-show = mostrar palabras clave
notes-select = seleccionar
notes-double-click = Doble clic
notes-derive = derivar o guardar
notes-ready = La charla comienza cuando toques «Empezar».
notes-time-up = Se ha acabado el tiempo.
notes-go-on = Seguir
notes-moment = Un momento, por favor.
notes-button = Notas
notes-button-counted = Notas { $count }
notes-review = Revisión: { $left }
notes-left = quedan { $seconds } s
notes-pinning = Mira dónde debe quedar la nota y haz clic.
notes-noted = Anotado.
notes-replaces = Intro sustituye la nota anterior.
notes-keeps = Intro guarda la nota.
notes-full = No caben más palabras clave en una nota.
notes-listening = Escuchando…
notes-no-model = Sin modelo de lenguaje: las citas son de la transcripción.
notes-quotes = Las propuestas entre comillas son de la transcripción.
notes-none = Aún no hay notas
notes-yours = Tus notas
notes-not-noted = Sin anotar: { $text }
notes-end-talk = Terminar la charla
notes-finish = Finalizar
notes-close = Cerrar
notes-said = Se dijo: { $text }
notes-edit = Editar
notes-pin = Fijar
notes-unpin = Soltar
notes-is-it-so = Es así:
notes-rating = Nota { $note } de { $notes }  ·  de 1 (nada) a 7 (totalmente)
notes-intention = Dice lo que quería anotar.
notes-reminding = Me recuerda lo que estaba pensando.
notes-quality = Está bien escrita.
notes-inspiration = Me da ideas nuevas.

## The page on a phone.

phone-connected = Conectado. Deja esta página abierta.
phone-reconnecting = Reconectando… La pantalla no está al día.
phone-paused = En pausa. Espere, por favor.
phone-over = La sesión ha terminado. Puede cerrar esta página.
phone-out-of-date = Este enlace ha caducado. Pide el código nuevo a quien dirige el estudio.
phone-not-sent = No se ha podido enviar algo.
phone-waiting = Aún sin enviar:
phone-lost = Esto no se ha enviado. Enséñaselo antes, por favor:
phone-your-text = Tu texto
phone-type-here = Escribe aquí

## A conversation with suggestions.

conversation-speaking = Estoy hablando
conversation-count = Para el ajuste, cuenta en voz alta desde uno hasta que esto cambie.
conversation-silent = Ahora guarda silencio y mantén la cabeza como siempre.
conversation-remembering = Guardando esta conversación…
conversation-nothing-new = No se ha aprendido nada nuevo.
conversation-remembered = Guardado para la próxima vez. La orden «sightline personas» muestra y borra estos datos.
conversation-you = Tú
conversation-they = La otra persona
conversation-over = La conversación ha terminado.
conversation-your-turn = Te toca: responde en voz alta.
conversation-listen = Escucha a tu interlocutor simulado.
conversation-recording-over = La grabación ha terminado.
conversation-talk = Habla como lo harías normalmente.
conversation-you-speak = Estás hablando.
conversation-hold = Mantén el botón mientras hablas.
conversation-end = Fin
conversation-cues = Señales: { $cues }
conversation-unknown = desconocidas
conversation-neutral = neutral
conversation-happiness = alegría
conversation-sadness = tristeza
conversation-nodding = asiente
conversation-shaking-head = niega con la cabeza
conversation-hands-spreading = abre las manos
conversation-thumbs-up = pulgar arriba
conversation-proper-distance = distancia adecuada
conversation-too-close = demasiado cerca
conversation-too-far = demasiado lejos

## Cues, timers and mistakes of the built-in dishes. A cue may use any of $item, $to, $with, $from, $main and $amount.

cue-fetch = Lleva { $item-the } { $from-of } a la tabla.
cue-fetch-to = Lleva { $item-the } { $from-of } { $to-to }.
cue-put-back = Vuelve a poner { $item-the } en { $to-the }.
cue-cut = Corta { $item-the } { $amount ->
        [one] una vez
       *[other] { $amount } veces
    } con { $with-the }.
cue-season = Agita { $with-the } { $amount ->
        [one] una vez
       *[other] { $amount } veces
    } sobre { $item-the }.
cue-oil = Vierte { $amount } mililitros de { $with } en { $item-the } para { $main-the }.
cue-dress = Vierte { $amount } mililitros de { $with } sobre { $item-the }.
cue-fill = Llena { $item-a } con un litro en { $with-the } y cierra el grifo.
cue-drain = Escurre { $main-the } en { $with-the }.
cue-to-hob = Pon { $item-a } para { $main-the } en { $to-a } libre.
cue-put-in = Pon { $item-the } en { $to-the }.
cue-take-out = Saca ahora { $item-the } { $to-of }.
cue-heat = Pon { $item-the } para { $main-the } { $amount ->
        [0] en apagado
        [1] al nivel bajo
        [2] al nivel medio
       *[3] al nivel alto
    }.
cue-off-heat = Apaga ahora { $item-the } { $main-of }.
cue-turn-off = Apaga { $item-the }.
cue-flip = Dale ahora la vuelta { $item-to } con { $with-the }.
cue-stir = Remueve ahora { $item-the } con { $with-the }.
cue-toss = Remueve { $item-the } { $amount ->
        [one] una vez
       *[other] { $amount } veces
    } con { $with-the }.
cue-add = Echa { $with-the } en { $to-the } para { $item-the }.
cue-add-grams = Echa { $amount } gramos de { $with } en { $to-the }.
cue-add-millilitres = Vierte { $amount } mililitros de { $with } en { $to-the } para { $item-the }.
cue-add-water = Vierte { $amount } mililitros de agua { $with-of } en { $to-the } para { $item-the }.
cue-crack = Casca { $amount ->
        [one] un huevo
       *[other] { $amount } huevos
    } en { $to-the } para { $item-the }.
cue-spoon-in = Añade { $amount ->
        [one] una cucharada
       *[other] { $amount } cucharadas
    } de { $with } { $item-to }.
cue-whisk = Bate { $item-the } hasta que no queden grumos.
cue-mix = Mezcla { $item-the } con { $with-the }.
cue-pour-into = Vierte { $item-the } en { $to-the }.
cue-plate = Pon { $item-the } en { $to-a } aparte.
cue-plate-with = Pon { $item-the } en { $to-the } con { $main-the }.
cue-serve = Sirve { $main-the }: pon su { $item } en { $to-a }.
cue-boil-water = Espera a que hierva el agua.
cue-boil = Deja hervir { $item-the }.
cue-fry = Deja freír { $item-the }.
cue-fry-other-side = Deja freír { $item-the } por el otro lado.
cue-roast = Deja asar { $item-the }.
cue-melt = Deja derretir { $item-the }.
cue-simmer = Deja cocer { $item-the } a fuego lento.
cue-discard = Tira { $item-the } a la basura.
cue-timer-water = Agua para { $main-the }
cue-timer-first-side = { $item }, primer lado
cue-timer-second-side = { $item }, segundo lado
cue-wrong-item = Ese no era el ingrediente correcto.
cue-wrong-order = Te has saltado un paso.
cue-wrong-knob = Ese no es el mando. Vuelve a apagarlo.
cue-wrong-method = Así no se cocina { $item-the }.
cue-undercooked = { $item-to } le falta cocción.
cue-burnt = Se ha quemado { $item-the }.
cue-overcooked = Se ha cocido demasiado { $item-the }.
cue-dropped = Se ha caído { $item-the } al suelo.
cue-spilled = Has derramado { $item-the }.
cue-tainted = Ha caído algo estropeado en { $item-the }.
cue-filled-pot = Pon la olla llena en un fogón libre.
cue-on-tray = Pon { $item-the } en la bandeja.
cue-bake-whisk = Bate los huevos y la leche hasta que se mezclen bien.
cue-bake-pour = Vierte los huevos y la leche en la fuente.
cue-bake = Déjalo hornear.
cue-butter = Lleva un trozo de mantequilla del aparador a la sartén.
cue-pancakes-fry = Deja que se hagan las tortitas.
cue-pancakes-flip = Dales ahora la vuelta a las tortitas con la espátula.
cue-pancakes-other-side = Deja que se hagan las tortitas por el otro lado.
cue-pancakes-off = Apaga ahora el fogón de las tortitas.
cue-pancakes-plate = Pasa las tortitas a un plato aparte.
cue-pancakes-serve = Sirve las tortitas: pon su plato en un mantel.
cue-pancakes-first-timer = Tortitas, primer lado
cue-pancakes-second-timer = Tortitas, segundo lado
cue-pasta-soften = Deja que se ablanden la cebolla y el ajo.
cue-pasta-timer = Cebolla y ajo
cue-pasta-passata = Vierte en la sartén 200 mililitros de la salsa de tomate del aparador.
cue-pasta-sauce = Vierte la salsa sobre la pasta.
cue-eggs-begin = Deja que los huevos empiecen a cuajar.
cue-eggs-timer = Huevos
cue-eggs-scramble = Revuelve ahora los huevos con la cuchara.
cue-eggs-finish = Deja que los huevos terminen de cuajar.
cue-eggs-plate = Pasa los huevos a un plato aparte.
cue-eggs-salt = Agita la sal una vez sobre los huevos.
cue-eggs-serve = Sirve los huevos: pon su plato en un mantel.
cue-stir-fry-water = Echa un poco de agua en la jarra en el fregadero y cierra el grifo.
cue-stir-fry = Deja saltear las verduras.
cue-stir-fry-timer = Verduras
cue-stir-fry-stir = Remueve ahora las verduras con la cuchara.
cue-stir-fry-longer = Deja saltear las verduras un poco más.
cue-stir-fry-glaze = Vierte el glaseado sobre las verduras de la sartén.
cue-stir-fry-plate = Vuelca el salteado sobre el arroz.
cue-stir-fry-serve = Sirve el salteado: pon su plato en un mantel.
cue-lesson-go = Ve a los tomates, en la despensa que tienes a la izquierda.
cue-lesson-take = Toma un tomate.
cue-lesson-place = Llévalo a la tabla de cortar y déjalo allí.
cue-lesson-cut = Corta el tomate con el cuchillo.
cue-lesson-season = Échale un poco de sal.
cue-lesson-pour = Échale un poco de aceite.
cue-lesson-knob = Enciende un fogón y vuelve a apagarlo.
cue-lesson-bin = Esto era solo una práctica. Tira el tomate a la basura.

## The titles of the built-in dishes.

dish-lesson = Los controles
dish-broccoli = Brócoli cocido
dish-carrots = Zanahorias cocidas
dish-potatoes = Patatas cocidas
dish-bake = Pastel de pan y queso
dish-fish = Filete de pescado
dish-chicken = Pollo a la sartén
dish-mushrooms = Champiñones salteados
dish-pancakes = Tortitas
dish-pasta = Pasta con salsa de tomate
dish-aubergine = Berenjena asada
dish-courgette = Calabacín asado
dish-squash = Calabaza asada
dish-eggs = Huevos revueltos
dish-steak = Bistec
dish-stir-fry = Salteado con arroz
dish-salad = Ensalada de tomate

## Sentences for a consent form.

consent-cooking = En este estudio cocinarás comidas virtuales con un asistente.
consent-movements = Se registran los movimientos de tu cabeza, tus manos y tus ojos, lo que pulsas y tus respuestas a preguntas, algunas de ellas sobre ti.
consent-learning = También se registra lo que el asistente aprende de tu ritmo y de las ayudas que prefieres.
consent-no-sound = No se graba tu voz ni tu imagen.
consent-voice = Tu voz se graba mientras haces las tareas, y después se transcribe lo que dices.
consent-no-picture = No se graba tu imagen.
consent-sensors = También se registran las lecturas de los sensores que llevas.
consent-nothing-sent = No se envía nada sobre ti a otro ordenador.
consent-lab-network = Lo que haces también se envía a otros ordenadores de este laboratorio, donde se registra.
consent-code = Los datos se guardan con un código en lugar de tu nombre.
consent-unwell = Un visor puede causar malestar: si te ocurre, díselo a quien dirige el estudio.
consent-stopping = Puedes dejarlo en cualquier momento sin dar explicaciones, y pedir que se borren los datos guardados aquí.

## The cooking study.

study-training = Conocer la cocina
study-four-meals = Cocinarás cuatro comidas con un asistente que te dice qué hacer a continuación.
study-first-meal = La primera es de práctica, así que tómate tu tiempo.
study-lesson = Empieza con una breve lección sobre los controles.
study-modalities = El asistente tiene una pantalla flotante, resalta objetos y habla.
study-switches-where = Con los interruptores de la pared, a la izquierda de los fogones, puedes encender y apagar estas ayudas cuando quieras.
study-serving = Para servir un plato, ponlo en un mantel de la isla que tienes detrás.
study-carry-on = Si algo sale mal, sigue adelante: la comida siempre se puede terminar.
study-personalisation = Una segunda comida de práctica
study-natural-pace = Cocina esta comida al ritmo que te resulte natural.
study-rotating = La forma en que el asistente te guía cambiará de un paso a otro.
study-switches-use = Cuando quieras más o menos ayuda, usa los interruptores de la pared para la pantalla, el resaltado y la voz.
study-meal = Cocinar una comida
study-quickly = Cocina esta comida con el asistente, tan rápido y tan bien como puedas.
study-switches = Con los interruptores de la pared puedes encender y apagar la pantalla, el resaltado y la voz cuando quieras.
study-questions-follow = Cuando hayas servido el último plato, te haremos seis preguntas breves sobre esta comida.
consent-think-aloud = Por favor, di en voz alta lo que piensas mientras trabajas.

## The built-in questionnaires.

ask-age = Edad
ask-age-text = ¿Cuántos años tienes?
ask-gender = Género
ask-gender-text = ¿Cuál es tu género?
ask-woman = Mujer
ask-man = Hombre
ask-non-binary = No binario
ask-another = Otro
ask-handedness = Mano dominante
ask-handedness-text = ¿Qué mano usas más?
ask-right = La derecha
ask-left = La izquierda
ask-both = Las dos por igual
ask-eyesight = Vista
ask-eyesight-text = ¿Llevas ahora algo para corregir la vista?
ask-nothing = Nada
ask-glasses = Gafas
ask-lenses = Lentes de contacto
ask-experience = Experiencia
ask-experience-text = ¿Con qué frecuencia usas un visor de realidad virtual o aumentada?
ask-never = Nunca
ask-yearly = Varias veces al año
ask-monthly = Cada mes
ask-weekly = Cada semana
ask-daily = A diario
ask-very-low = Muy bajo
ask-very-high = Muy alto
ask-mental = Exigencia mental
ask-mental-text = ¿Qué nivel de exigencia mental tuvo la tarea?
ask-physical = Exigencia física
ask-physical-text = ¿Qué nivel de exigencia física tuvo la tarea?
ask-temporal = Exigencia temporal
ask-temporal-text = ¿Qué nivel de prisa o apremio tuvo el ritmo de la tarea?
ask-performance = Rendimiento
ask-performance-text = ¿Con cuánto éxito lograste lo que se te pidió?
ask-perfect = Perfecto
ask-failure = Fracaso
ask-effort = Esfuerzo
ask-effort-text = ¿Qué nivel de esfuerzo necesitaste para lograr tu rendimiento?
ask-frustration = Frustración
ask-frustration-text = ¿Qué nivel de inseguridad, desánimo, irritación, estrés y molestia sentiste?
ask-sources = Fuentes de carga de trabajo
ask-sources-text = ¿Cuál de estos dos contribuyó más a tu carga de trabajo en la tarea?
ask-symptoms = Verás 16 síntomas, de uno en uno. Elige en qué medida tienes cada uno ahora mismo.
ask-vertigo-means = «Vértigo» significa perder la noción de dónde está arriba.
ask-stomach-means = «Estómago revuelto» es un malestar que aún no llega a ser náusea.
ask-unwell = Si te encuentras mal, díselo enseguida a quien dirige el estudio. No tienes que terminar.
ask-none = Nada
ask-slight = Leve
ask-moderate = Moderado
ask-severe = Intenso
ask-discomfort = Malestar general
ask-fatigue = Cansancio
ask-headache = Dolor de cabeza
ask-eyestrain = Fatiga visual
ask-focusing = Dificultad para enfocar
ask-salivation = Aumento de la salivación
ask-sweating = Sudoración
ask-nausea = Náuseas
ask-concentrating = Dificultad para concentrarse
ask-fullness = Pesadez de cabeza
ask-blurred = Visión borrosa
ask-dizzy-open = Mareo (con los ojos abiertos)
ask-dizzy-closed = Mareo (con los ojos cerrados)
ask-vertigo = Vértigo
ask-stomach = Estómago revuelto
ask-burping = Eructos
ask-disagree = Totalmente en desacuerdo
ask-agree = Totalmente de acuerdo
ask-often = Me gustaría usar este sistema a menudo.
ask-complex = Este sistema es más complicado de lo necesario.
ask-easy = Usar este sistema fue fácil.
ask-support = Solo podría usar este sistema con ayuda de alguien experto.
ask-integrated = Las partes de este sistema encajan bien entre sí.
ask-inconsistent = Demasiadas cosas de este sistema eran incoherentes.
ask-learnable = La mayoría de la gente aprendería pronto a manejar este sistema.
ask-awkward = Usar este sistema fue muy engorroso.
ask-confident = Sentí mucha seguridad al usar este sistema.
ask-much-to-learn = Hubo mucho que aprender antes de poder usar este sistema.
ask-not-at-all = Nada
ask-fully = Totalmente
ask-very-much = Mucho
ask-flow = La conversación fluyó.
ask-words = Sabía qué decir.
ask-attention = Presté toda mi atención a la otra persona.
ask-understanding = Respondí a cómo se sentía la otra persona.
ask-awkwardness = La conversación resultó incómoda.
ask-intention = Las notas dicen lo que quería anotar.
ask-reminding = Las notas me recuerdan lo que estaba pensando.
ask-quality = Las notas están bien escritas, digan o no lo que yo quería.
ask-inspiration = Las notas me dan ideas nuevas.
ask-distraction = Tomar notas desvió mi atención de quien hablaba.
ask-cognitive-load = Tomar notas fue mentalmente exigente.
ask-notes-frustration = Tomar notas fue frustrante.
ask-physical-effort = Tomar notas fue físicamente cansado.
ask-subtlety = Los demás apenas notarían que estaba tomando notas.
ask-acceptance = Sería aceptable tomar notas así delante de otras personas.
ask-notes-usability = Esta forma de tomar notas fue fácil de usar.
ask-natural = ¿Cuál fue la forma más natural de apuntar a algo? Elígelas de más a menos.
ask-useful = ¿Cuál sería la más útil en tu vida diaria? Elígelas de más a menos.
ask-soonest = ¿Con cuál llegó antes la respuesta después de soltar? Elígelas de la más rápida a la más lenta.
ask-eyes = Ojos
ask-head = Cabeza
ask-body = Cuerpo
ask-comments = ¿Quieres añadir algo?
ask-used-before = Antes de hoy, ¿te habían dado indicaciones unas gafas o un visor mientras hablabas con alguien?
ask-no = No
ask-yes = Sí
ask-satisfaction = ¿Cuánto se ajustaron a ti las sugerencias?
ask-delay = ¿Hasta qué punto te resultó aceptable la espera de una sugerencia?
ask-would-use = ¿Cuánto te gustaría tenerlo en tus propias conversaciones?
ask-would-meet = ¿Cuánto te gustaría hablar con alguien que lo esté usando?
ask-novelty = ¿Hasta qué punto te parece a la vez nuevo y práctico?

## What things are called.

name-that = eso
    .gender = masculine
    .the = eso
    .to = a eso
name-fish-fillet = filete de pescado
    .gender = masculine
name-chicken-breast = pechuga de pollo
    .gender = feminine
name-steak = bistec
    .gender = masculine
name-mushroom = champiñón
    .gender = masculine
name-broccoli = brócoli
    .gender = masculine
name-courgette = calabacín
    .gender = masculine
name-potato = patata
    .gender = feminine
name-carrot = zanahoria
    .gender = feminine
name-tomato = tomate
    .gender = masculine
name-aubergine = berenjena
    .gender = feminine
name-squash = calabaza
    .gender = feminine
name-egg = huevo
    .gender = masculine
name-butter = mantequilla
    .gender = feminine
name-cheese = queso
    .gender = masculine
name-bread = pan
    .gender = masculine
name-onion = cebolla
    .gender = feminine
name-garlic = ajo
    .gender = masculine
name-oil = aceite
    .gender = masculine
name-salt = sal
    .gender = feminine
name-pepper = pimienta
    .gender = feminine
name-paprika = pimentón
    .gender = masculine
name-herbs = hierbas
    .gender = feminine-plural
name-flour = harina
    .gender = feminine
name-sugar = azúcar
    .gender = masculine
name-milk = leche
    .gender = feminine
name-pasta = pasta
    .gender = feminine
name-rice = arroz
    .gender = masculine
name-tomato-sauce = salsa de tomate
    .gender = feminine
name-soy-sauce = salsa de soja
    .gender = feminine
name-mixture = mezcla
    .gender = feminine
name-bake = pastel
    .gender = masculine
name-batter = masa
    .gender = feminine
name-sauce = salsa
    .gender = feminine
name-egg-mixture = mezcla de huevo
    .gender = feminine
name-stir-fry = salteado
    .gender = masculine
name-glaze = glaseado
    .gender = masculine
name-bowl = bol
    .gender = masculine
name-jug = jarra
    .gender = feminine
name-baking-dish = fuente
    .gender = feminine
name-pan = sartén
    .gender = feminine
name-pot = olla
    .gender = feminine
name-tray = bandeja
    .gender = feminine
name-plate = plato
    .gender = masculine
name-board = tabla
    .gender = feminine
name-mat = mantel
    .gender = masculine
name-knife = cuchillo
    .gender = masculine
name-spatula = espátula
    .gender = feminine
name-spoon = cuchara
    .gender = feminine
name-whisk = batidor
    .gender = masculine
name-burner = fogón
    .gender = masculine
name-burner-s-knob = mando del fogón
    .gender = masculine
name-oven = horno
    .gender = masculine
name-oven-s-knob = mando del horno
    .gender = masculine
name-sink = fregadero
    .gender = masculine
name-tap = grifo
    .gender = masculine
name-bin = cubo de basura
    .gender = masculine
name-fridge = frigorífico
    .gender = masculine
name-pantry = despensa
    .gender = feminine
name-sideboard = aparador
    .gender = masculine

## The lettering in the built-in scenes: Latin letters, with or without accents. A longer word is set narrower.

sign-sideboard = APARADOR
sign-eggs = HUEVOS
sign-onion = CEBOLLA
sign-garlic = AJO
sign-butter = MANTEQUILLA
sign-cheese = QUESO
sign-bread = PAN
sign-s = S
sign-salt = SAL
sign-p = P
sign-pepper = PIMIENTA
sign-pa = PN
sign-paprika = PIMENTÓN
sign-h = H
sign-herbs = HIERBAS
sign-oil = ACEITE
sign-fish = PESCADO
sign-chicken = POLLO
sign-steak = BISTEC
sign-mushroom = CHAMPIÑÓN
sign-broccoli = BRÓCOLI
sign-courgette = CALABACÍN
sign-potato = PATATA
sign-carrot = ZANAHORIA
sign-tomato = TOMATE
sign-aubergine = BERENJENA
sign-squash = CALABAZA
sign-flour = HARINA
sign-milk = LECHE
sign-pasta = PASTA
sign-rice = ARROZ
sign-sauce = SALSA
sign-soy = SOJA
sign-sugar = AZÚCAR
sign-oven = HORNO
sign-pantry = DESPENSA
sign-bin = BASURA
sign-fridge = FRIGORÍFICO
sign-glue = COLA
sign-tissues = PAÑUELOS
