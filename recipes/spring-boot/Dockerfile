FROM maven:3-eclipse-temurin-21 AS build
WORKDIR /src
COPY pom.xml .
COPY src src
RUN mvn -B -q package && install -D -m 644 target/app.jar /out/app.jar

FROM eclipse-temurin:21-jre
COPY --from=build /out /app
USER 1000:1000
EXPOSE 8080
# The exec form makes Java PID 1. A shell in front of it may not pass SIGTERM on.
CMD ["java", "-jar", "/app/app.jar"]
